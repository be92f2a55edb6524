// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_CERTIFICATE_H
#define CHARGING_CERTIFICATE_H

#include "charging-key-pair.h"

#include "ns3/ipv4-address.h"
#include "ns3/nstime.h"

namespace ns3::charging
{

/**
 * @ingroup charging
 * The issuer's word that a key belongs to an address until some time.
 * @verbatim
   subject (4) | expiry in ms (8) | three blocks, each after its length (2): key, padding, signature
   @endverbatim
 */
struct Certificate
{
    Ipv4Address subject; ///< Whose key it is
    Time expiry;         ///< From when it is void
    Bytes bytes;         ///< All of it, as on the air

    /// @return The size of every certificate under @p scheme.
    /// @throws ConfigError if there is none.
    static uint32_t GetSize(const Scheme& scheme);

    /// @return A certificate of @p scheme by @p issuer for the @p keys of @p subject until
    /// @p expiry.
    static Certificate Issue(const Scheme& scheme,
                             KeyPair& issuer,
                             Ipv4Address subject,
                             KeyPair& keys,
                             Time expiry);

    /// @return The certificate in @p bytes, if they are one.
    static std::optional<Certificate> Parse(const Bytes& bytes);

    /// @return Whether @p issuer signed it with a signature of @p scheme.
    bool IsSignedBy(KeyPair& issuer, const Scheme& scheme) const;
};

} // namespace ns3::charging

#endif // CHARGING_CERTIFICATE_H
