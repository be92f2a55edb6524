// SPDX-License-Identifier: GPL-2.0-only

#include "charging-key-pair.h"

#include "charging-hash.h"
#include "charging-openssl-key-pair.h"

namespace ns3::charging
{

namespace
{

Bytes
Repeat(const Digest& digest, size_t size)
{
    Bytes bytes(size);
    for (size_t i = 0; i < size; i += digest.size())
    {
        std::copy_n(digest.begin(), std::min(digest.size(), size - i), &bytes[i]);
    }
    return bytes;
}

/// A keyed digest, repeated to the length of the signature that it stands for.
class ModelledKeyPair : public KeyPair
{
  public:
    ModelledKeyPair(const Scheme& scheme, uint32_t owner)
        : m_signatureBytes(scheme.signatureBytes),
          m_publicKeyBytes(scheme.publicKeyBytes),
          m_hash("signing key of node " + std::to_string(owner), CryptoMode::MODELLED)
    {
    }

    Bytes Sign(const Bytes& message) override
    {
        return Repeat(m_hash.Compute(message), m_signatureBytes);
    }

    bool Verify(const Bytes& message, const Bytes& signature) override
    {
        return signature == Sign(message);
    }

    Bytes GetPublicKey() override
    {
        return Repeat(m_hash.Compute({0}), m_publicKeyBytes);
    }

    std::string GetPublicKeyPem() override
    {
        return "";
    }

  private:
    uint32_t m_signatureBytes;
    uint32_t m_publicKeyBytes;
    KeyedHash m_hash;
};

} // namespace

Ptr<KeyPair>
KeyPair::Make(const Scheme& scheme, CryptoMode mode, uint32_t owner)
{
    if (mode == CryptoMode::REAL)
    {
        return MakeOpenSslKeyPair(scheme);
    }
    return Create<ModelledKeyPair>(scheme, owner);
}

bool
KeyPair::IsRealAvailable(const Scheme& scheme)
{
    return HasOpenSslScheme(scheme);
}

} // namespace ns3::charging
