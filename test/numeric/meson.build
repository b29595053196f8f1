c_tests += ['numeric/low_rank', 'numeric/system']
