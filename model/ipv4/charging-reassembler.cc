// SPDX-License-Identifier: GPL-2.0-only

#include "charging-reassembler.h"

#include "ns3/simulator.h"

namespace ns3::charging
{

Reassembler::Reassembler(const Time* timeout, std::function<void(Ptr<const Packet>)> expired)
    : m_timeout(timeout),
      m_expired(std::move(expired))
{
}

Reassembler::~Reassembler()
{
    for (auto& entry : m_incomplete)
    {
        entry.second.expiry.Cancel();
    }
}

Ptr<Packet>
Reassembler::Add(Ptr<const Packet> packet, Ipv4Header& header)
{
    const uint32_t offset = header.GetFragmentOffset();
    if (offset == 0 && header.IsLastFragment())
    {
        return packet->Copy();
    }

    const Key key{header.GetSource().Get(),
                  header.GetDestination().Get(),
                  header.GetProtocol(),
                  header.GetIdentification()};
    Pieces& pieces = m_incomplete[key];
    if (pieces.byOffset.empty())
    {
        pieces.expiry = Simulator::Schedule(*m_timeout, &Reassembler::Expire, this, key);
    }
    pieces.byOffset.emplace(offset, packet);
    if (header.IsLastFragment())
    {
        pieces.size = offset + packet->GetSize();
    }

    uint32_t joined = 0;
    for (const auto& [start, piece] : pieces.byOffset)
    {
        if (start != joined)
        {
            return nullptr;
        }
        joined += piece->GetSize();
    }
    if (joined != pieces.size || joined > UINT16_MAX - header.GetSerializedSize())
    {
        return nullptr;
    }

    const Ptr<Packet> whole = pieces.byOffset.begin()->second->Copy();
    for (auto next = std::next(pieces.byOffset.begin()); next != pieces.byOffset.end(); ++next)
    {
        whole->AddAtEnd(next->second);
    }
    pieces.expiry.Cancel();
    m_incomplete.erase(key);
    header.SetFragmentOffset(0);
    header.SetLastFragment();
    header.SetPayloadSize(joined);
    return whole;
}

void
Reassembler::Expire(Key key)
{
    const auto entry = m_incomplete.extract(key);
    m_expired(entry.mapped().byOffset.begin()->second);
}

} // namespace ns3::charging
