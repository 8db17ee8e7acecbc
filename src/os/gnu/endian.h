/* glibc's <endian.h>, for Apple's systems. */
#ifndef GESSO_OS_GNU_ENDIAN_H
#define GESSO_OS_GNU_ENDIAN_H

#include <libkern/OSByteOrder.h>
#include <machine/endian.h>

#define be16toh OSSwapBigToHostInt16
#define htobe16 OSSwapHostToBigInt16
#define be32toh OSSwapBigToHostInt32
#define htobe32 OSSwapHostToBigInt32
#define be64toh OSSwapBigToHostInt64
#define htobe64 OSSwapHostToBigInt64
#define le16toh OSSwapLittleToHostInt16
#define htole16 OSSwapHostToLittleInt16
#define le32toh OSSwapLittleToHostInt32
#define htole32 OSSwapHostToLittleInt32
#define le64toh OSSwapLittleToHostInt64
#define htole64 OSSwapHostToLittleInt64

#endif
