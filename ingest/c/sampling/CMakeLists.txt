# Stacks of an unmodified process. The cli module's Sampl*IT build and run the programs in test/.
target_sources(rankgrove PRIVATE
  background.c blocked.c exec_check.c
  executable.c handler.c observer.c probation.c sampler.c task_files.c
  thread_table.c timers.c)
