// Moves the date of a running program ahead, when loaded by LD_PRELOAD on 64-bit Linux.
// DAYS_AHEAD_FILE names a file whose first character, a digit, is the number of days. Overwriting that character in
// place moves the date at once. Monotonic clocks and the times of files stay as they are.
//
// libfaketime does the same for programs that ask libc, but Go calls the kernel's vDSO itself.

#define _GNU_SOURCE
#include <dlfcn.h>
#include <elf.h>
#include <fcntl.h>
#include <stddef.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

#define DAY_SECONDS 86400
#define VDSO_NAMES "\0__vdso_clock_gettime"

static const volatile char *days = "0";
static int (*libc_clock_gettime)(clockid_t, struct timespec *);

static int shifted_time(clockid_t clock, struct timespec *now) {
  // Another library's constructor may ask before `start` has run.
  int status = libc_clock_gettime ? libc_clock_gettime(clock, now) : syscall(SYS_clock_gettime, clock, now);
  if (status == 0 && (clock == CLOCK_REALTIME || clock == CLOCK_REALTIME_COARSE)) now->tv_sec += (*days - '0') * DAY_SECONDS;
  return status;
}

int clock_gettime(clockid_t clock, struct timespec *now) { return shifted_time(clock, now); }

int gettimeofday(struct timeval *restrict result, void *restrict zone) {
  (void)zone;
  struct timespec now;
  shifted_time(CLOCK_REALTIME, &now);
  *result = (struct timeval){now.tv_sec, now.tv_nsec / 1000};
  return 0;
}

time_t time(time_t *result) {
  struct timespec now;
  shifted_time(CLOCK_REALTIME, &now);
  if (result) *result = now.tv_sec;
  return now.tv_sec;
}

// As much of an ELF image as Go's runtime reads to find the vDSO's clock (runtime/vdso_linux.go).
static struct image {
  Elf64_Ehdr header;
  Elf64_Phdr segments[2];
  Elf64_Dyn dynamic[5];
  Elf64_Sym symbols[2];
  Elf64_Verdef version;
  Elf32_Word hash[5];
  char names[sizeof VDSO_NAMES];
} vdso = {
    .header = {.e_phoff = offsetof(struct image, segments), .e_phentsize = sizeof(Elf64_Phdr), .e_phnum = 2},
    .segments = {{.p_type = PT_LOAD}, {.p_type = PT_DYNAMIC, .p_offset = offsetof(struct image, dynamic)}},
    .dynamic = {{DT_SYMTAB, {offsetof(struct image, symbols)}},
                {DT_VERDEF, {offsetof(struct image, version)}},
                {DT_HASH, {offsetof(struct image, hash)}},
                {DT_STRTAB, {offsetof(struct image, names)}}},
    .symbols = {[1] = {.st_name = 1, .st_info = ELF64_ST_INFO(STB_GLOBAL, STT_FUNC), .st_shndx = 1}},
    .version = {.vd_flags = VER_FLG_BASE},
    .hash = {1, 2, 1}, // One bucket and two symbols. The bucket holds symbol 1.
    .names = VDSO_NAMES,
};

__attribute__((constructor)) static void start(int count, char **arguments) {
  libc_clock_gettime = dlsym(RTLD_NEXT, "clock_gettime");
  const char *path = getenv("DAYS_AHEAD_FILE");
  int file = path ? open(path, O_RDONLY) : -1;
  if (file < 0) return;
  const char *mapped = mmap(NULL, 1, PROT_READ, MAP_SHARED, file, 0);
  close(file);
  if (mapped == MAP_FAILED) return;
  days = mapped;

  // The auxiliary vector follows the arguments and the environment. libc has already read the true vDSO from it.
  if (!dlsym(RTLD_DEFAULT, "_cgo_topofstack")) return;
  char **variable = arguments + count + 1;
  while (*variable) variable++;
  vdso.symbols[1].st_value = (Elf64_Addr)shifted_time - (Elf64_Addr)&vdso;
  for (Elf64_auxv_t *entry = (Elf64_auxv_t *)(variable + 1); entry->a_type != AT_NULL; entry++) {
    if (entry->a_type == AT_SYSINFO_EHDR) entry->a_un.a_val = (Elf64_Addr)&vdso;
  }
}
