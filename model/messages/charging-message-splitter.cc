// SPDX-License-Identifier: GPL-2.0-only

#include "charging-message-splitter.h"

#include "ns3/charging-checked-header.h"

namespace ns3::charging
{

namespace
{

constexpr uint16_t FIRST_PIECE = 0x8000;

} // namespace

std::vector<Ptr<Packet>>
MessageSplitter::Split(const Bytes& message, uint32_t room)
{
    if (message.size() <= room)
    {
        return {Create<Packet>(message.data(), message.size())};
    }
    const size_t step = room - PIECE_HEADER_BYTES;
    std::vector<Ptr<Packet>> frames;
    ++m_lastNumber;
    for (size_t offset = 0; offset < message.size(); offset += step)
    {
        const size_t rest = message.size() - offset;
        Bytes piece{MARK, m_lastNumber};
        AppendInteger<uint16_t>(piece, (offset == 0 ? FIRST_PIECE : 0) | (rest - 1) / step);
        piece.insert(piece.end(), &message[offset], &message[offset] + std::min(rest, step));
        frames.push_back(Create<Packet>(piece.data(), piece.size()));
    }
    return frames;
}

bool
MessageSplitter::IsLast(const PacketStart& start)
{
    return start[0] != MARK || ReadU16(start, 2) % FIRST_PIECE == 0;
}

Bytes
MessageSplitter::Join(const Address& neighbour, const Packet& frame)
{
    Bytes bytes = CopyBytes(frame);
    if (bytes.size() < PIECE_HEADER_BYTES || bytes[0] != MARK)
    {
        return bytes;
    }
    const uint16_t count = bytes[2] << 8 | bytes[3];
    Partial& partial = m_partials[neighbour];
    if (count & FIRST_PIECE)
    {
        partial = {bytes[1], 0, {}};
    }
    else if (partial.number != bytes[1] || partial.left != count + 1)
    {
        m_partials.erase(neighbour); // A piece is lost, and with it the message.
        return {};
    }
    partial.left = count % FIRST_PIECE;
    partial.bytes.insert(partial.bytes.end(), bytes.begin() + PIECE_HEADER_BYTES, bytes.end());
    return partial.left > 0 ? Bytes() : std::move(m_partials.extract(neighbour).mapped().bytes);
}

} // namespace ns3::charging
