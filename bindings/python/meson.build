python = import('python').find_installation(pure: false, modules: ['cffi'])
package = python.get_install_dir() / 'ortis'

generated = custom_target(
  output: ['_ortis.c', '_builder.py'],
  command: [python, files('generate.py'), '@OUTPUT@', meson.project_source_root() / 'include', cc.cmd_array()],
  depend_files: public_headers,
  install: true,
  install_dir: [false, package],
  install_tag: 'python-runtime',
)

python.extension_module(
  '_ortis',
  generated[0],
  dependencies: ortis_internal_dep,
  override_options: ['warning_level=0', 'werror=false', 'optimization=1'],
  install: true,
  subdir: 'ortis',
)

install_subdir(
  'ortis',
  install_dir: python.get_install_dir(),
  install_tag: 'python-runtime',
  exclude_files: ['_builder.pyi'],
  exclude_directories: ['__pycache__', 'dropin/__pycache__', 'input_file/__pycache__', 'netlist/__pycache__'],
)
