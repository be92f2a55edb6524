// SPDX-License-Identifier: GPL-2.0-only

#include "charging-key-pair.h"

#include "charging-hash.h"
#include "charging-openssl-key-pair.h"

#include <algorithm>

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

/// Two signatures end to end, which must both hold.
class HybridKeyPair : public KeyPair
{
  public:
    explicit HybridKeyPair(const Scheme& scheme)
        : m_first(MakeOpenSslKeyPair(scheme.parts.at(0))),
          m_second(MakeOpenSslKeyPair(scheme.parts.at(1))),
          m_firstBytes(scheme.parts.at(0).signatureBytes)
    {
    }

    Bytes Sign(const Bytes& message) override
    {
        Bytes signature = m_first->Sign(message);
        AppendBytes(signature, m_second->Sign(message));
        return signature;
    }

    bool Verify(const Bytes& message, const Bytes& signature) override
    {
        const auto middle = signature.begin() + std::min<ptrdiff_t>(m_firstBytes, signature.size());
        return m_first->Verify(message, {signature.begin(), middle}) &&
               m_second->Verify(message, {middle, signature.end()});
    }

    Bytes GetPublicKey() override
    {
        Bytes key = m_first->GetPublicKey();
        AppendBytes(key, m_second->GetPublicKey());
        return key;
    }

    std::string GetPublicKeyPem() override
    {
        return m_first->GetPublicKeyPem() + m_second->GetPublicKeyPem();
    }

  private:
    Ptr<KeyPair> m_first;
    Ptr<KeyPair> m_second;
    uint32_t m_firstBytes;
};

} // namespace

Ptr<KeyPair>
KeyPair::Make(const Scheme& scheme, CryptoMode mode, uint32_t owner)
{
    if (mode == CryptoMode::MODELLED)
    {
        return Create<ModelledKeyPair>(scheme, owner);
    }
    if (scheme.parts.empty())
    {
        return MakeOpenSslKeyPair(scheme);
    }
    return Create<HybridKeyPair>(scheme);
}

bool
KeyPair::IsRealAvailable(const Scheme& scheme)
{
    return scheme.parts.empty()
               ? HasOpenSslScheme(scheme)
               : std::all_of(scheme.parts.begin(), scheme.parts.end(), HasOpenSslScheme);
}

} // namespace ns3::charging
