#include "spool.h"

#include <endian.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

#include "clock.h"
#include "unwind/crc32.h"

enum { MAX_SEGMENT_BYTES = 4 << 20, MAX_SEGMENT_SECONDS = 300 };

typedef struct {
  uint32_t length, crc;
} frame_header;

size_t rg_frame_begin(rg_buffer *frames) {
  rg_buffer_add(frames, &(frame_header){0}, sizeof(frame_header));
  return frames->size;
}

void rg_frame_end(rg_buffer *frames, size_t begun) {
  if (!frames->failed) {
    size_t length = frames->size - begun;
    frame_header header = {htole32((uint32_t)length),
                           htole32(rg_crc32(0, frames->bytes + begun, length))};
    memcpy(frames->bytes + begun - sizeof header, &header, sizeof header);
  }
}

/* Returns how many bytes were written. If not all, errno says why. */
static size_t write_all(int descriptor, const void *bytes, size_t size) {
  size_t done = 0;
  for (ssize_t more; done < size; done += (size_t)more) {
    if ((more = write(descriptor, (const char *)bytes + done, size - done)) <= 0) {
      break;
    }
  }
  return done;
}

/* A program that closes descriptors wholesale may have opened a file of its own under ours. */
static bool still_has_segment(rg_spool *spool) {
  struct stat now;
  spool->is_open = spool->is_open && fstat(spool->descriptor, &now) == 0 &&
                   now.st_dev == spool->file.st_dev && now.st_ino == spool->file.st_ino;
  if (spool->is_open && now.st_nlink == 0) {
    close(spool->descriptor);
    spool->is_open = false;
  }
  return spool->is_open;
}

static void close_segment(rg_spool *spool) {
  int cause = errno;
  close(spool->descriptor);
  spool->is_open = false;
  if (spool->frame_bytes == 0) {
    unlink(spool->path);
  }
  errno = cause;
}

/* Every rank tries this at once, so only opening the segment tells whether it worked. */
static void make_directories(char *path) {
  for (char *slash = path; (slash = strchr(slash + 1, '/'));) {
    *slash = '\0';
    if (mkdir(path, 0700) == 0) {
      chmod(path, 0700);
    }
    *slash = '/';
  }
}

/* Only a user can have made a directory that is for a group: ours are private. */
static mode_t segment_mode(const char *directory) {
  struct stat status;
  mode_t shared = S_ISGID | S_IWGRP;
  return stat(directory, &status) == 0 && (status.st_mode & shared) == shared ? 0660 : 0600;
}

/*
 * A program that was started without standard output would otherwise print into the segment, and
 * others count on getting the lowest numbers. Where the limit on files is low, 3 has to do.
 */
static int out_of_the_way(int descriptor) {
  enum { HIGH_DESCRIPTOR = 512 };
  if (descriptor < 0 || descriptor >= HIGH_DESCRIPTOR) {
    return descriptor;
  }
  int moved = fcntl(descriptor, F_DUPFD_CLOEXEC, HIGH_DESCRIPTOR);
  if (moved < 0 && descriptor > STDERR_FILENO) {
    return descriptor;
  }
  moved = moved < 0 ? fcntl(descriptor, F_DUPFD_CLOEXEC, STDERR_FILENO + 1) : moved;
  close(descriptor);
  return moved;
}

static bool open_segment(rg_spool *spool) {
  snprintf(spool->path, sizeof spool->path, "%s/%s.%06u.spool", spool->directory, spool->stem,
           spool->next_number);
  int flags = O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC;
  if ((spool->descriptor = open(spool->path, flags, 0600)) < 0 && errno == ENOENT) {
    make_directories(spool->path);
    spool->descriptor = open(spool->path, flags, 0600);
  }
  spool->descriptor = out_of_the_way(spool->descriptor);
  spool->is_open = spool->descriptor >= 0;
  spool->next_number += spool->is_open || errno == EEXIST;
  if (spool->is_open) {
    /* A file system without modes refuses this, which is no reason to lose the data. */
    fchmod(spool->descriptor, segment_mode(spool->directory));
  }
  spool->opened_ns = rg_now_ns();
  spool->frame_bytes = 0;
  if (spool->is_open && (fstat(spool->descriptor, &spool->file) != 0 ||
                         write_all(spool->descriptor, "RGSPOOL1", 8) < 8)) {
    close_segment(spool);
  }
  return spool->is_open;
}

/* Frames that arrived whole do not go again, so a disk with little room still makes progress. */
static size_t drop_whole_frames(rg_buffer *frames, size_t written) {
  size_t whole = 0;
  for (frame_header header; whole + sizeof header <= written;) {
    memcpy(&header, frames->bytes + whole, sizeof header);
    size_t end = whole + sizeof header + le32toh(header.length);
    if (end > written) {
      break;
    }
    whole = end;
  }
  frames->size -= whole;
  memmove(frames->bytes, frames->bytes + whole, frames->size);
  return whole;
}

static bool append_frames(rg_spool *spool) {
  if (spool->frame_bytes > MAX_SEGMENT_BYTES ||
      rg_now_ns() - spool->opened_ns > MAX_SEGMENT_SECONDS * RG_NS_PER_SEC) {
    rg_spool_end(spool);
  }
  if (!still_has_segment(spool) && !open_segment(spool)) {
    return false;
  }
  size_t written = write_all(spool->descriptor, spool->frames.bytes, spool->frames.size);
  spool->frame_bytes += drop_whole_frames(&spool->frames, written);
  if (spool->frames.size > 0) {
    close_segment(spool);
    return false;
  }
  rg_buffer_clear(&spool->frames);
  return true;
}

bool rg_spool_write(rg_spool *spool) {
  spool->in_io = true;
  bool written = spool->frames.size == 0 || append_frames(spool);
  spool->in_io = false;
  if (!written && !spool->failing) {
    rg_warn("cannot write to %s (%s); the data waits in memory until that works", spool->directory,
            strerror(errno));
  }
  spool->failing = !written;
  return written;
}

bool rg_spool_write_whole_segment(rg_spool *spool) {
  if (!open_segment(spool)) {
    return false;
  }
  const rg_buffer *frames = &spool->frames;
  bool whole = write_all(spool->descriptor, frames->bytes, frames->size) == frames->size;
  spool->frame_bytes = whole ? frames->size : 0;
  rg_spool_end(spool);
  return whole;
}

void rg_spool_end(rg_spool *spool) {
  if (still_has_segment(spool)) {
    /* Without the marker, watch only keeps the segment for longer. */
    write_all(spool->descriptor, &(frame_header){0, UINT32_MAX}, sizeof(frame_header));
    close_segment(spool);
  }
}
