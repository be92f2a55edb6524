// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_OPENSSL_KEY_PAIR_H
#define CHARGING_OPENSSL_KEY_PAIR_H

#include "charging-key-pair.h"

#include <functional>

namespace ns3::charging
{

/// @return Keys of @p scheme that libcrypto makes when they are first used.
Ptr<KeyPair> MakeOpenSslKeyPair(const Scheme& scheme);

/// One signing and one verification of a digest, with the key's context kept, as `openssl speed`
/// has it.
struct BareOperations
{
    std::function<void()> sign;   ///< Signs
    std::function<void()> verify; ///< Verifies the latest signature
};

/// @return The operations of @p scheme under a new key, to be timed.
BareOperations PrepareBareOperations(const Scheme& scheme);

/// @return Whether the installed OpenSSL can sign with @p scheme.
bool HasOpenSslScheme(const Scheme& scheme);

/// @return The version of the installed OpenSSL, such as "OpenSSL 3.0.11".
std::string GetOpenSslVersion();

} // namespace ns3::charging

#endif // CHARGING_OPENSSL_KEY_PAIR_H
