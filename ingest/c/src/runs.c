#include "runs.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "clock.h"

typedef struct {
  int turn, slot;
  char process[RG_PROCESS_ID_BYTES], starter[RG_PROCESS_ID_BYTES], language[16];
} claim;

void rg_run_settings_from_environment(rg_run_settings *settings, const rg_ancestry *ancestry) {
  rg_run_name_of(rg_variable("RANKGROVE_RUN"), settings->given);
  settings->launch = rg_launch_find(ancestry);
  strcpy(settings->process, ancestry->count > 0 ? ancestry->processes[0].id : "");
  const char *temporary = getenv("TMPDIR");
  snprintf(settings->claims_directory, PATH_MAX, "%s/rankgrove.runs.%lu",
           temporary && *temporary ? temporary : "/tmp", (unsigned long)geteuid());
}

void rg_run_settings_follow_parent(rg_run_settings *settings) {
  settings->launch = (rg_launch){.is_starters_own = true};
  strcpy(settings->launch.starter, settings->process);
}

/* NULL if it cannot be had. Every program of a launch then takes the first turn. */
static FILE *open_claims(const char *directory, const char *name, const char *digest,
                         const char *scope) {
  char host[256] = "", path[PATH_MAX + 16], file[RG_DIGEST_DIGITS + 1];
  gethostname(host, sizeof host - 1);
  rg_digest key = {0};
  rg_digest_add_word(&key, host);
  rg_digest_add_word(&key, name);
  rg_digest_add_word(&key, digest);
  rg_digest_add(&key, rg_text_of(scope));
  rg_digest_write(key, file);

  struct stat status;
  mkdir(directory, 0700);
  if (lstat(directory, &status) != 0 || !S_ISDIR(status.st_mode) || status.st_uid != geteuid()) {
    return NULL;
  }
  snprintf(path, sizeof path, "%s/%s", directory, file);
  return fopen(path, "a+e");
}

static bool read_claim(FILE *claims, claim *out) {
  char line[256];
  while (fgets(line, sizeof line, claims)) {
    if (sscanf(line, "%9d %10d %47s %47s %15s", &out->turn, &out->slot, out->process, out->starter,
               out->language) == 5) {
      return true;
    }
  }
  return false;
}

static bool is_among(const rg_ancestry *ancestry, const char *id) {
  for (int depth = 0; depth < ancestry->count; depth++) {
    if (strcmp(ancestry->processes[depth].id, id) == 0) {
      return true;
    }
  }
  return false;
}

/* In a known launch each rank counts for itself. Else a rank joins the node's latest turn. */
static int find_turn(FILE *claims, const claim *mine, const rg_ancestry *ancestry, bool is_known) {
  int turn = 0;
  bool was_mine = false, is_taken = false, is_familys = false, is_going = false;
  claim one;
  rewind(claims);
  while (read_claim(claims, &one)) {
    turn = (one.slot == mine->slot || !is_known) && one.turn > turn ? one.turn : turn;
  }
  rewind(claims);
  while (read_claim(claims, &one)) {
    if (one.turn == turn && one.slot == mine->slot) {
      is_taken = true;
      was_mine |=
          strcmp(one.process, mine->process) == 0 && strcmp(one.language, mine->language) == 0;
      is_familys |= is_among(ancestry, one.process);
    } else if (one.turn == turn && !is_known && !is_going) {
      is_going = !rg_process_has_ended(one.process) || !rg_process_has_ended(one.starter);
    }
  }
  bool joins = !was_mine && (is_taken ? is_familys : is_going);
  return joins ? turn : turn + 1;
}

static int take_turn(FILE *claims, claim *mine, const rg_ancestry *ancestry, bool is_known) {
  if (!claims) {
    return 1;
  }
  int turn = find_turn(claims, mine, ancestry, is_known);
  fprintf(claims, "%d %d %s %s %s -\n", turn, mine->slot, mine->process, mine->starter,
          mine->language);
  fclose(claims);
  return turn;
}

/* A process that is alone needs no file. Python may begin several lives in it. */
static int take_own_turn(const char *name, const char *digest) {
  static struct own_turns {
    struct own_turns *next;
    uint64_t key;
    int count;
  } * all;
  rg_digest key = {0};
  rg_digest_add_word(&key, name);
  rg_digest_add_word(&key, digest);
  struct own_turns **link = &all;
  while (*link && (*link)->key != key.value) {
    link = &(*link)->next;
  }
  if (!*link && (*link = calloc(1, sizeof **link))) {
    (*link)->key = key.value;
  }
  return *link ? ++(*link)->count : 1;
}

static void find_run(const rg_run_settings *settings, const char *name, int rank, int rank_count,
                     rg_run_name out) {
  bool is_alone = rank_count == 1;
  const rg_launch *found = &settings->launch;
  rg_launch launch = *found;
  if (launch.rank_count == 1 && !is_alone) {
    launch = (rg_launch){.common = found->common, .world_size = found->world_size};
  }
  rg_ancestry ancestry;
  rg_ancestry_read(&ancestry);
  claim mine = {.slot = launch.has_slot ? launch.slot : rank, .language = "c"};
  if (ancestry.count > 0) {
    strcpy(mine.process, ancestry.processes[0].id);
  } else {
    snprintf(mine.process, sizeof mine.process, "%d-%lld", getpid(), (long long)rg_now_ns());
  }
  const char *parent = ancestry.count > 1 ? ancestry.processes[1].id : mine.process;
  strcpy(mine.starter, *launch.starter ? launch.starter : parent);

  rg_digest digest = {0};
  const char *scope = "";
  if (is_alone || launch.is_starters_own) {
    rg_digest_add_process(&digest, !is_alone && *launch.starter ? launch.starter : mine.process);
  } else if (launch.id.has_text) {
    digest = launch.id;
    scope = launch.starter;
  } else {
    /* Lightning's later nodes do not know the count. */
    char count[16];
    snprintf(count, sizeof count, "%d", rank_count > 0 ? rank_count : launch.world_size);
    digest = launch.common;
    rg_digest_add(&digest, rg_text_of(count));
  }
  char digits[RG_DIGEST_DIGITS + 1];
  rg_digest_write(digest, digits);
  bool is_known = launch.is_starters_own || launch.id.has_text;
  int turn = is_alone ? take_own_turn(name, digits)
                      : take_turn(open_claims(settings->claims_directory, name, digits, scope),
                                  &mine, &ancestry, is_known);
  snprintf(out, sizeof(rg_run_name), turn > 1 ? "%s.%d" : "%s", digits, turn);
  rg_ancestry_free(&ancestry);
}

void rg_run_claim(const rg_run_settings *settings, rg_job_name job, int rank, int rank_count) {
  if (!strchr(job, '@')) {
    rg_run_name run;
    strcpy(run, settings->given);
    if (!*run) {
      find_run(settings, job, rank, rank_count, run);
    }
    rg_job_name_add_run(job, run);
  }
}
