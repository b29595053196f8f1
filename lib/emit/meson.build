sources += files(
  'c/c.c',
  'c/header.c',
  'c/step.c',
  'c/tables.c',
  'c/vocabulary.c',
  'files.c',
  'ir_text.c',
  'writer.c',
)

# One string a line, since C limits the length of a string.
vocabulary = {}
foreach piece : ['prelude', 'vectors', 'eight', 'four', 'two', 'defaults']
  text = import('fs').read('c/vocabulary' / piece + '.h.in').replace('\\', '\\\\').replace('"', '\\"')
  vocabulary += {'ORTIS_' + piece.to_upper() + '_LINES': '"' + text.replace('\n', '\\n", "') + '"'}
endforeach
sources += configure_file(output: 'vocabulary_lines.h', configuration: vocabulary)
