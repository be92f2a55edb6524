// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_KEY_PAIR_H
#define CHARGING_KEY_PAIR_H

#include "ns3/charging-bytes.h"
#include "ns3/charging-scheme.h"
#include "ns3/ptr.h"
#include "ns3/simple-ref-count.h"

namespace ns3::charging
{

/**
 * @ingroup charging
 * One node's signature keys. They are generated when first used, as most nodes never sign.
 */
class KeyPair : public SimpleRefCount<KeyPair>
{
  public:
    /// @internal
    /// The owner of the keys that sign certificates.
    static constexpr uint32_t OPERATOR = UINT32_MAX;

    /// @internal
    /// The owner of the keys that forgers use.
    static constexpr uint32_t STRANGER = UINT32_MAX - 1;

    /// @return Keys of @p scheme in this @p mode. Real ones need IsRealAvailable(), and modelled
    /// ones are told apart by their @p owner.
    static Ptr<KeyPair> Make(const Scheme& scheme, CryptoMode mode, uint32_t owner);

    /// @return Whether the installed OpenSSL can sign with @p scheme.
    static bool IsRealAvailable(const Scheme& scheme);

    virtual ~KeyPair() = default;

    /// @return The signature of @p message, of the scheme's fixed length.
    virtual Bytes Sign(const Bytes& message) = 0;

    /// @return Whether @p signature is the owner's signature of @p message.
    virtual bool Verify(const Bytes& message, const Bytes& signature) = 0;

    /// @return The public key as a certificate holds it, of the scheme's fixed length.
    virtual Bytes GetPublicKey() = 0;

    /// @return The public key in PEM form; empty for modelled keys, which have none.
    virtual std::string GetPublicKeyPem() = 0;
};

} // namespace ns3::charging

#endif // CHARGING_KEY_PAIR_H
