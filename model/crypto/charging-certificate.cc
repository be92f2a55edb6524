// SPDX-License-Identifier: GPL-2.0-only

#include "charging-certificate.h"

#include "ns3/charging-checked-header.h"
#include "ns3/charging-error.h"

namespace ns3::charging
{

namespace
{

constexpr uint32_t FIXED_BYTES = 4 + 8 + 3 * 2;
constexpr uint32_t MAX_BYTES = 65000;

uint32_t
GetBareSize(const Scheme& scheme)
{
    return FIXED_BYTES + scheme.publicKeyBytes + scheme.signatureBytes;
}

/// The first byte sets it apart from all else that a key signs.
Bytes
GetSignedPart(const Bytes& bytes, size_t size)
{
    Bytes part(size + 1, 'C');
    std::copy_n(bytes.begin(), size, part.begin() + 1);
    return part;
}

} // namespace

uint32_t
Certificate::GetSize(const Scheme& scheme)
{
    if (scheme.publicKeyBytes == 0 && scheme.certificateBytes == 0)
    {
        throw ConfigError("the size of a " + scheme.name +
                          " certificate is unknown; give it in the column certificate_bytes");
    }
    const uint32_t size =
        scheme.certificateBytes > 0 ? scheme.certificateBytes : GetBareSize(scheme);
    if (size < GetBareSize(scheme) || size > MAX_BYTES)
    {
        throw ConfigError("certificate_bytes of " + scheme.name + " must be from " +
                          std::to_string(GetBareSize(scheme)) + " to " + std::to_string(MAX_BYTES));
    }
    return size;
}

Certificate
Certificate::Issue(const Scheme& scheme,
                   KeyPair& issuer,
                   Ipv4Address subject,
                   KeyPair& keys,
                   Time expiry)
{
    Bytes bytes;
    AppendInteger(bytes, subject.Get());
    AppendInteger<uint64_t>(bytes, expiry.GetMilliSeconds());
    AppendBlock(bytes, keys.GetPublicKey());
    AppendBlock(bytes, Bytes(GetSize(scheme) - GetBareSize(scheme)));
    AppendBlock(bytes, issuer.Sign(GetSignedPart(bytes, bytes.size())));
    return {subject, MilliSeconds(expiry.GetMilliSeconds()), bytes};
}

std::optional<Certificate>
Certificate::Parse(const Bytes& bytes)
{
    Certificate certificate{{}, {}, bytes};
    const bool isValid = ReadWhole(bytes, [&certificate](FieldReader& in) {
        certificate.subject = in.Address();
        const uint64_t expiryMs = in.U64();
        for (int block = 0; block < 3; ++block)
        {
            in.Block();
        }
        if (expiryMs > static_cast<uint64_t>(Time::Max().GetMilliSeconds()))
        {
            return false;
        }
        certificate.expiry = MilliSeconds(expiryMs);
        return true;
    });
    return isValid ? std::optional(certificate) : std::nullopt;
}

bool
Certificate::IsSignedBy(KeyPair& issuer, const Scheme& scheme) const
{
    return bytes.size() == GetSize(scheme) &&
           issuer.Verify(GetSignedPart(bytes, bytes.size() - 2 - scheme.signatureBytes),
                         {bytes.end() - scheme.signatureBytes, bytes.end()});
}

} // namespace ns3::charging
