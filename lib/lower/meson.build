sources += files(
  'couplings.c',
  'elements.c',
  'gates.c',
  'groups.c',
  'modes.c',
  'network.c',
  'pipeline.c',
  'report.c',
  'rings.c',
  'signals.c',
)
