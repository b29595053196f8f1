# Each template becomes a macro in templates.h: its lines, as a list of C strings.
# In a template, @NAME@ is a hole that an emitter under lib/fpga fills in.
templates = configuration_data()
foreach name : [
  'cycle.c',
  'cycle.h',
  'glue.c',
  'glue_verilog.cpp',
  'glue_verilog.mk',
  'glue_verilog.v',
  'hls.c',
  'hls.h',
  'hls_config.cfg',
  'hls_tb.c',
  'module.v',
  'module_tb.v',
  'overflow.c',
  'ports_axi_lite.c',
  'ports_plain.c',
  'run_hls.tcl',
  'step_folded.c',
  'step_single.c',
  'vitis.cpp',
  'vitis_tb.cpp',
]
  text = import('fs').read(name + '.in').strip('\n').replace('\\', '\\\\').replace('"', '\\"')
  templates.set('TEMPLATE_' + name.underscorify().to_upper(), '"' + text.replace('\n', '", "') + '"')
endforeach
