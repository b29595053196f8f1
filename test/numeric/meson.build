c_tests += ['numeric/system']
