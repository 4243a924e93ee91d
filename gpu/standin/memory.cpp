#include <sys/mman.h>
#include <unistd.h>

#include <cstring>
#include <new>

#include "standin.h"

namespace standin {

static const size_t page = sysconf(_SC_PAGESIZE);

static size_t roundUp(size_t bytes, size_t unit) { return (bytes + unit - 1) / unit * unit; }

Region::Region(size_t bytes, size_t alignment) : bytes(bytes), pageBytes(roundUp(bytes, page)) {
    void *all = mmap(nullptr, pageBytes + 2 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (all == MAP_FAILED) throw std::bad_alloc();
    pages = static_cast<char *>(all) + page;
    start = pages + pageBytes - roundUp(bytes, alignment);
    open(true);
    poison();
}

Region::~Region() { munmap(pages - page, pageBytes + 2 * page); }

void Region::poison() { memset(pages, 0xFB, pageBytes); }

void Region::open(bool open) { mprotect(pages, pageBytes, open ? PROT_READ | PROT_WRITE : PROT_NONE); }

}  // namespace standin
