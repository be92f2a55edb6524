// SPDX-License-Identifier: GPL-2.0-only

#include "scp-confirmation.h"

namespace ns3::charging
{

NS_OBJECT_ENSURE_REGISTERED(ScpReference);
NS_OBJECT_ENSURE_REGISTERED(ScpConfirmation);

uint32_t
ScpReference::GetSerializedSize() const
{
    return 12 + SizeOfAddresses(relays);
}

void
ScpReference::Serialize(Buffer::Iterator start) const
{
    start.WriteHtonU32(flow.source.Get());
    start.WriteHtonU32(flow.destination.Get());
    WriteAddresses(start, relays);
    start.WriteHtonU32(number);
}

bool
ScpReference::ReadFields(FieldReader& in)
{
    flow.source = in.Address();
    flow.destination = in.Address();
    in.Read(relays);
    number = in.U32();
    return true;
}

void
ScpReference::Print(std::ostream& os) const
{
    os << flow.source << " > " << flow.destination << " number=" << number << " relays=";
    PrintAddresses(os, relays);
}

Ipv4Address
ScpReference::GetReporter() const
{
    return relays.empty() ? flow.source : relays.back();
}

uint32_t
ScpConfirmation::GetSerializedSize() const
{
    return reference.GetSerializedSize() + 2 + 8 * runs.size() + aggregate.size() + 3 +
           authenticator.size();
}

void
ScpConfirmation::Serialize(Buffer::Iterator start) const
{
    reference.Serialize(start);
    start.Next(reference.GetSerializedSize());
    start.WriteHtonU16(runs.size());
    for (const auto& run : runs)
    {
        start.WriteHtonU32(run.first);
        start.WriteHtonU16(run.count);
        start.WriteHtonU16(run.payloadBytes);
    }
    start.Write(aggregate.data(), aggregate.size());
    start.WriteU8(isSigned ? 1 : 0);
    start.WriteHtonU16(authenticator.size());
    if (!authenticator.empty())
    {
        start.Write(authenticator.data(), authenticator.size());
    }
}

bool
ScpConfirmation::ReadFields(FieldReader& in)
{
    reference.ReadFields(in);
    runs.clear();
    for (uint16_t left = in.U16(); left > 0 && in.IsOk(); --left)
    {
        runs.push_back({in.U32(), in.U16(), in.U16()});
    }
    in.Read(aggregate.data(), aggregate.size());
    const uint8_t signedFlag = in.U8();
    isSigned = signedFlag == 1;
    authenticator.resize(in.U16());
    in.Read(authenticator.data(), authenticator.size());
    return signedFlag <= 1 && HasValidRuns();
}

void
ScpConfirmation::Print(std::ostream& os) const
{
    reference.Print(os);
    for (const auto& run : runs)
    {
        os << " " << run.first << "+" << run.count << "x" << run.payloadBytes << "B";
    }
}

void
ScpConfirmation::Add(uint32_t sequence, uint16_t payloadBytes, const ChainValue& chain)
{
    if (!runs.empty() && runs.back().first + runs.back().count == sequence &&
        runs.back().payloadBytes == payloadBytes)
    {
        ++runs.back().count;
    }
    else
    {
        runs.push_back({sequence, 1, payloadBytes});
    }
    AggregateChain(aggregate, chain);
}

bool
ScpConfirmation::HasValidRuns() const
{
    // A packet listed twice would cancel out of the aggregate, and so need no proof.
    uint64_t end = 0;
    uint64_t packets = 0;
    for (const auto& run : runs)
    {
        if (run.first < end || run.count == 0)
        {
            return false;
        }
        end = uint64_t{run.first} + run.count;
        packets += run.count;
    }
    return packets > 0 && packets <= MAX_PACKETS && end <= uint64_t{UINT32_MAX} + 1;
}

Bytes
ScpConfirmation::GetAuthenticatedMessage() const
{
    ScpConfirmation bare = *this;
    bare.authenticator.clear();
    // The first byte sets it apart from a data packet's signed bytes and from a chain's links.
    Bytes message{ChargingHeader::CONTROL};
    AppendSerialized(message, bare);
    return message;
}

} // namespace ns3::charging
