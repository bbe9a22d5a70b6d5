# Stacks of an unmodified process. Its tests are a project of their own, in test/.
target_sources(rankgrove PRIVATE
  background.c blocked.c executable.c handler.c observer.c probation.c sampler.c task_files.c
  thread_table.c timers.c)
