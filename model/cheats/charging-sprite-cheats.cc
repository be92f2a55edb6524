// SPDX-License-Identifier: GPL-2.0-only

#include "charging-cheats.h"

#include "ns3/sprite-receipt.h"
#include "ns3/sprite.h"

namespace ns3::charging
{

namespace
{

/// Passes its receipt on to the next node instead of the message, and takes such receipts itself.
struct ReceiptOnly : Under<Behaviour, Sprite>
{
    DropReason Relay(Datagram& /* datagram */) override
    {
        return drop::CHEAT;
    }

    uint32_t CountUploads(Report& report) override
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

    bool Intercept(uint8_t type, Ptr<Packet> message) override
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
};

const TypeId g_receiptOnly = RegisterCheat<ReceiptOnly>("receipt-only", "ReceiptOnly");

/// Claims to have seen every packet that a signature stands for.
struct Overstate : Under<Behaviour, Sprite>
{
    uint32_t CountUploads(Report& report) override
    {
        auto& receipt = dynamic_cast<SpriteReceipt&>(report);
        receipt.seen = receipt.path.covers;
        return 1;
    }
};

const TypeId g_overstate = RegisterCheat<Overstate>("overstate", "Overstate");

} // namespace

} // namespace ns3::charging
