target = files('builder.c', 'scripted.c', 'target.c')
test('fuzz/seeded', executable('seeded', target, 'seeded.c', dependencies: support_dep), timeout: 300)

# For ./dev fuzz, which builds with clang.
executable(
  'builder',
  target,
  dependencies: ortis_internal_dep,
  link_args: '-fsanitize=fuzzer',
  build_by_default: false,
)
