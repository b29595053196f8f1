sources += files(
  'cpu/interpreter.c',
  'cpu/mpi.c',
  'cpu/part.c',
  'cpu/split.c',
  'cpu/top.c',
  'cut/choose.c',
  'cut/cut.c',
  'cut/dataflow.c',
  'cut/mincut.c',
  'cut/partition.c',
  'division.c',
  'hardware/c_top.c',
  'hardware/join.c',
  'hardware/links.c',
  'hardware/split.c',
  'hardware/target.c',
  'hardware/verilog_top.c',
  'parts.c',
  'targets.c',
)

# Each template becomes a macro in templates.h: its lines, as a list of C strings. Those for processors have
# '$' for a name, and those for hardware have holes as in hls_templates.
part_templates = configuration_data()
foreach name : [
  'clocked.c',
  'clocked.h',
  'cycle_edge.c',
  'hls_step.c',
  'link.v',
  'mpi.c',
  'mpi.h',
  'mpi_main.c',
  'part.c',
  'part.h',
  'top.v',
]
  text = import('fs').read('templates' / name + '.in').strip('\n').replace('\\', '\\\\').replace('"', '\\"')
  part_templates.set('PARTS_' + name.underscorify().to_upper(), '"' + text.replace('\n', '", "') + '"')
endforeach
configure_file(output: 'templates.h', configuration: part_templates)
