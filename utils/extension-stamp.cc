// SPDX-License-Identifier: GPL-2.0-only

// Compiled into every extension. A scenario loads only a library that holds the digest of the
// scenario's own sources, and so was compiled with the same headers.

#include "ns3/charging-source-digest.h"

extern const char* const CHARGING_EXTENSION_STAMP = NS3_CHARGING_SOURCE_DIGEST;
