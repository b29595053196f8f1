c_tests += ['fpga/arithmetic', 'fpga/hardware', 'fpga/schedule', 'fpga/survey']
