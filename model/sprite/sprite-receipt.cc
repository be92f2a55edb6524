// SPDX-License-Identifier: GPL-2.0-only

#include "sprite-receipt.h"

namespace ns3::charging
{

void
SpriteReceipt::Write(Bytes& bytes) const
{
    AppendInteger(bytes, flow.source.Get());
    AppendInteger(bytes, flow.destination.Get());
    AppendSerialized(bytes, header);
    AppendBytes(bytes, digest);
    AppendSerialized(bytes, path);
    AppendInteger(bytes, seen);
}

Ptr<SpriteReceipt>
SpriteReceipt::Read(FieldReader& in)
{
    auto receipt = Create<SpriteReceipt>();
    receipt->flow = {in.Address(), in.Address()};
    const bool hasHeader = receipt->header.ReadFrom(in);
    in.Read(receipt->digest.data(), receipt->digest.size());
    const bool hasPath = receipt->path.ReadFrom(in);
    receipt->seen = in.U16();
    return hasHeader && hasPath ? receipt : nullptr;
}

} // namespace ns3::charging
