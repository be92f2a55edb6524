// SPDX-License-Identifier: GPL-2.0-only

#include "charging-checked-header.h"

namespace ns3::charging
{

FieldReader::FieldReader(Buffer::Iterator start)
    : m_next(start),
      m_left(start.GetRemainingSize())
{
}

bool
FieldReader::Has(uint32_t size)
{
    m_ok = m_ok && size <= m_left;
    m_left -= m_ok ? size : 0;
    return m_ok;
}

uint8_t
FieldReader::U8()
{
    return Has(1) ? m_next.ReadU8() : 0;
}

uint16_t
FieldReader::U16()
{
    return Has(2) ? m_next.ReadNtohU16() : 0;
}

uint32_t
FieldReader::U32()
{
    return Has(4) ? m_next.ReadNtohU32() : 0;
}

uint64_t
FieldReader::U64()
{
    return Has(8) ? m_next.ReadNtohU64() : 0;
}

Bytes
FieldReader::Block()
{
    Bytes block(U16());
    Read(block.data(), block.size());
    return block;
}

Ipv4Address
FieldReader::Address()
{
    return Ipv4Address(U32());
}

void
FieldReader::Read(std::vector<Ipv4Address>& addresses)
{
    const uint32_t count = U8();
    addresses.clear();
    addresses.reserve(count + 1); // A relay is about to add its own.
    for (uint32_t left = Has(4 * count) ? count : 0; left > 0; --left)
    {
        addresses.emplace_back(m_next.ReadNtohU32());
    }
}

void
FieldReader::Read(uint8_t* out, uint32_t size)
{
    // Buffer::Iterator::Read makes a call for each byte.
    uint32_t left = Has(size) ? size : 0;
    for (; left >= 4; left -= 4)
    {
        const uint32_t word = m_next.ReadNtohU32();
        *out++ = word >> 24;
        *out++ = word >> 16;
        *out++ = word >> 8;
        *out++ = word;
    }
    for (; left > 0; --left)
    {
        *out++ = m_next.ReadU8();
    }
}

bool
FieldReader::IsOk() const
{
    return m_ok;
}

bool
FieldReader::IsAtEnd() const
{
    return m_left == 0;
}

void
AppendBlock(Bytes& bytes, const Bytes& block)
{
    NS_ASSERT(block.size() <= UINT16_MAX);
    AppendInteger<uint16_t>(bytes, block.size());
    AppendBytes(bytes, block);
}

bool
ReadWhole(const Bytes& bytes, const std::function<bool(FieldReader&)>& read)
{
    Buffer buffer;
    if (!bytes.empty())
    {
        buffer.AddAtStart(bytes.size());
        buffer.Begin().Write(bytes.data(), bytes.size());
    }
    FieldReader in(buffer.Begin());
    return read(in) && in.IsOk() && in.IsAtEnd();
}

Bytes
CopyBytes(const Packet& packet)
{
    Bytes bytes(packet.GetSize());
    packet.CopyData(bytes.data(), bytes.size());
    return bytes;
}

PacketStart
PeekStart(const Packet& packet)
{
    PacketStart start{};
    packet.CopyData(start.data(), start.size());
    return start;
}

void
WriteAddresses(Buffer::Iterator& out, const std::vector<Ipv4Address>& addresses)
{
    NS_ASSERT(addresses.size() <= UINT8_MAX);
    out.WriteU8(addresses.size());
    for (const auto& address : addresses)
    {
        out.WriteHtonU32(address.Get());
    }
}

uint32_t
SizeOfAddresses(const std::vector<Ipv4Address>& addresses)
{
    return 1 + 4 * addresses.size();
}

void
AppendSerialized(Bytes& bytes, const Header& header)
{
    const uint32_t size = header.GetSerializedSize();
    Buffer buffer;
    buffer.AddAtStart(size);
    header.Serialize(buffer.Begin());
    bytes.resize(bytes.size() + size);
    buffer.CopyData(bytes.data() + bytes.size() - size, size);
}

void
PrintAddresses(std::ostream& os, const std::vector<Ipv4Address>& addresses)
{
    os << "[";
    for (const auto& address : addresses)
    {
        os << (&address == addresses.data() ? "" : " ") << address;
    }
    os << "]";
}

uint32_t
CheckedHeader::Deserialize(Buffer::Iterator start)
{
    FieldReader in(start);
    return ReadFrom(in) ? GetSerializedSize() : 0;
}

bool
CheckedHeader::ReadFrom(FieldReader& in)
{
    return ReadFields(in) && in.IsOk();
}

bool
CheckedHeader::RemoveFrom(Ptr<Packet> packet)
{
    const uint32_t size = packet->PeekHeader(*this);
    packet->RemoveAtStart(size);
    return size > 0;
}

} // namespace ns3::charging
