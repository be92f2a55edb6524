// SPDX-License-Identifier: GPL-2.0-only

#include "charging-sprite-cheats.h"

#include "charging-cheats.h"

#include "ns3/sprite-receipt.h"
#include "ns3/sprite.h"

namespace ns3::charging
{

TypeId
ReceiptOnly::GetTypeId()
{
    static TypeId tid = MakeBehaviourType<ReceiptOnly>("ReceiptOnly");
    return tid;
}

bool
ReceiptOnly::AppliesTo(const Protocol* protocol) const
{
    return dynamic_cast<const Sprite*>(protocol) != nullptr;
}

DropReason
ReceiptOnly::Relay(Datagram& /* datagram */)
{
    return drop::CHEAT;
}

uint32_t
ReceiptOnly::CountUploads(Report& report)
{
    const auto& receipt = dynamic_cast<const SpriteReceipt&>(report);
    const auto& relays = receipt.path.relays;
    for (size_t i = 0; i < relays.size(); ++i)
    {
        if (GetProtocol().IsOwn(relays[i]))
        {
            Bytes bytes;
            receipt.Write(bytes);
            GetProtocol().SendControl(i + 1 < relays.size() ? relays[i + 1]
                                                            : receipt.flow.destination,
                                      SpriteReceipt::TYPE,
                                      Create<Packet>(bytes.data(), bytes.size()));
        }
    }
    return 1;
}

bool
ReceiptOnly::Intercept(uint8_t type, Ptr<Packet> message)
{
    Ptr<SpriteReceipt> receipt;
    const auto read = [&receipt](FieldReader& in) {
        receipt = SpriteReceipt::Read(in);
        return static_cast<bool>(receipt);
    };
    if (type != SpriteReceipt::TYPE || !ReadWhole(CopyBytes(*message), read))
    {
        return false;
    }
    GetProtocol().File(receipt);
    return true;
}

TypeId
Overstate::GetTypeId()
{
    static TypeId tid = MakeBehaviourType<Overstate>("Overstate");
    return tid;
}

bool
Overstate::AppliesTo(const Protocol* protocol) const
{
    return dynamic_cast<const Sprite*>(protocol) != nullptr;
}

uint32_t
Overstate::CountUploads(Report& report)
{
    auto& receipt = dynamic_cast<SpriteReceipt&>(report);
    receipt.seen = receipt.path.covers;
    return 1;
}

} // namespace ns3::charging
