# The parts of GSL that ortis uses and what they stand on, as a private static library.
project(
  'gsl',
  'c',
  version: '2.7.1',
  license: 'GPL-3.0-or-later',
  default_options: ['c_std=gnu11', 'warning_level=0', 'werror=false'],
)

# GSL's own makefiles list the files, each list on one line.
sources = []
headers = []
foreach folder : [
  '.',
  'blas',
  'block',
  'cblas',
  'complex',
  'eigen',
  'err',
  'linalg',
  'matrix',
  'permutation',
  'rng',
  'sort',
  'statistics',
  'sys',
  'vector',
]
  foreach line : import('fs').read(folder / 'Makefile.am').split('\n')
    foreach word : line.split()
      if line.contains('_la_SOURCES') and word.endswith('.c')
        sources += files(folder / word)
      elif line.startswith('pkginclude_HEADERS') and word.endswith('.h')
        headers += files(folder / word)
      endif
    endforeach
  endforeach
endforeach
subdir('gsl')

# What GSL's configure script would find with any C11 compiler.
features = configuration_data({'HAVE_INLINE': 1, 'GSL_RANGE_CHECK': 0})
foreach function : 'ISFINITE ISINF ISNAN'.split()
  features.set('HAVE_DECL_' + function, 1)
endforeach
features.set('GSL_COERCE_DBL(x)', '(x)')
features.set('DISCARD_POINTER(p)', '(void)(p)')
features.set('RETURN_IF_NULL(p)', 'if (!(p)) return')
configure_file(output: 'config.h', configuration: features)

libm = meson.get_compiler('c').find_library('m', required: false)
gsl = static_library('gsl', sources, gnu_symbol_visibility: 'hidden', pic: true)
meson.override_dependency(
  'gsl',
  declare_dependency(link_with: gsl, include_directories: '.', dependencies: libm),
)
