// SPDX-License-Identifier: GPL-2.0-only

#include "disk-channel.h"

#include "disk-net-device.h"

#include "ns3/boolean.h"
#include "ns3/charging-accessors.h"
#include "ns3/charging-error.h"
#include "ns3/charging-event.h"
#include "ns3/double.h"
#include "ns3/node.h"

#include <map>

namespace ns3::charging
{

NS_OBJECT_ENSURE_REGISTERED(DiskChannel);

namespace
{

/// @return A number that is one higher for each address that Mac48Address::Allocate() gives.
uint64_t
ToKey(Mac48Address address)
{
    std::array<uint8_t, 6> bytes{};
    address.CopyTo(bytes.data());
    uint64_t key = 0;
    for (const uint8_t byte : bytes)
    {
        key = key << 8 | byte;
    }
    return key;
}

} // namespace

TypeId
DiskChannel::GetTypeId()
{
    static TypeId tid =
        TypeId("ns3::charging::DiskChannel")
            .SetParent<Channel>()
            .SetGroupName("Charging")
            .AddConstructor<DiskChannel>()
            .AddAttribute("Range",
                          "Metres up to which frames are received.",
                          DoubleValue(250),
                          MakeFieldAccessor<DoubleValue>(&DiskChannel::m_links, &LinkModel::range),
                          MakeDoubleChecker<double>(0.001, 1e7))
            .AddAttribute(
                "SenseFactor",
                "Signals are sensed, and interfere, up to this multiple of the range.",
                DoubleValue(LinkModel().senseFactor),
                MakeFieldAccessor<DoubleValue>(&DiskChannel::m_links, &LinkModel::senseFactor),
                MakeDoubleChecker<double>(1, 100))
            .AddAttribute(
                "Crossover",
                "Metres beyond which power falls with the fourth power of distance, not the "
                "second. The default is that of antennas 1.5 m high at 914 MHz, as in ns-2.",
                DoubleValue(LinkModel().crossover),
                MakeFieldAccessor<DoubleValue>(&DiskChannel::m_links, &LinkModel::crossover),
                MakeDoubleChecker<double>(0.001))
            .AddAttribute(
                "Shadowing",
                "The standard deviation in dB of the log-normal shadowing between two nodes.",
                TypeId::ATTR_GET | TypeId::ATTR_CONSTRUCT,
                DoubleValue(0),
                MakeDoubleAccessor(&DiskChannel::m_shadowing),
                MakeDoubleChecker<double>(0, 20))
            .AddAttribute("Fading",
                          "Nakagami's m for the fading of each frame, or zero for none.",
                          TypeId::ATTR_GET | TypeId::ATTR_CONSTRUCT,
                          DoubleValue(0),
                          MakeDoubleAccessor(&DiskChannel::m_fading),
                          MakeDoubleChecker<double>(0, 100))
            .AddAttribute("Overhearing",
                          "Whether devices in range of a frame for another learn of it, through "
                          "the trace source RxAirTime and promiscuous callbacks. It costs time.",
                          BooleanValue(false),
                          MakeBooleanAccessor(&DiskChannel::m_overhearing),
                          MakeBooleanChecker());
    return tid;
}

DiskChannel::DiskChannel()
    : m_neighbours(std::make_unique<NeighbourIndex>()),
      m_random(CreateObject<UniformRandomVariable>()),
      m_passUp(MakeQuickEvent([this] {
          const auto [device, frame] = std::move(m_arrivals.front());
          m_arrivals.pop_front();
          device->PassUp(*frame);
      }))
{
}

DiskChannel::~DiskChannel() = default;

void
DiskChannel::NotifyConstructionCompleted()
{
    if (m_shadowing > 0 || m_fading > 0)
    {
        m_links.variation = Create<Variation>(m_shadowing, m_fading);
    }
}

void
DiskChannel::DoDispose()
{
    m_neighbours.reset();
    m_history.clear();
    m_passUp->Cancel();
    m_arrivals.clear();
    m_devices.clear();
    Channel::DoDispose();
}

std::size_t
DiskChannel::GetNDevices() const
{
    return m_devices.size();
}

Ptr<NetDevice>
DiskChannel::GetDevice(std::size_t index) const
{
    return m_devices.at(index);
}

int64_t
DiskChannel::AssignStreams(int64_t stream)
{
    m_random->SetStream(stream);
    return 1 + m_links.AssignStreams(stream + 1);
}

double
DiskChannel::Draw()
{
    return m_random->GetValue();
}

void
DiskChannel::Add(Ptr<DiskNetDevice> device)
{
    if (device->phy.node)
    {
        m_links.Adopt(*device->phy.node, m_devices.empty());
    }
    if (m_devices.empty())
    {
        m_signals.Reset(m_links);
        m_contenders.Reset(m_links);
    }
    if (m_links.topology)
    {
        m_byNode[device->phy.nodeId] = m_devices.size();
    }
    m_devices.push_back(device);
    ForgetAddresses();
    ForgetRates();
}

void
DiskChannel::ForgetRates()
{
    m_areRatesChecked = false;
}

void
DiskChannel::CheckRates()
{
    for (const auto& device : m_devices)
    {
        const DiskMac& mac = device->mac;
        if (mac.timing.ofdmDivisor == 2 &&
            !(dot11p::IsRate(mac.dataRate) && dot11p::IsRate(mac.GetBroadcastRate())))
        {
            throw ConfigError("the rates of 802.11p are 3, 4.5, 6, 9, 12, 18, 24 and 27 Mb/s");
        }
        if (const auto& first = m_devices.front(); !mac.timing.Suits(first->mac.timing))
        {
            throw ConfigError("the disk radios of nodes " + std::to_string(first->phy.nodeId) +
                              " and " + std::to_string(device->phy.nodeId) +
                              " differ in DataRate below 1 Mb/s, in their standard or in their "
                              "LoRa settings; all on a channel need the same");
        }
    }
    m_areRatesChecked = true;
}

void
DiskChannel::ForgetAddresses()
{
    m_byAddress.clear();
}

DiskNetDevice*
DiskChannel::FindDevice(Mac48Address address)
{
    if (m_byAddress.empty())
    {
        std::map<uint64_t, DiskNetDevice*> sorted;
        for (const auto& device : m_devices)
        {
            sorted[ToKey(Mac48Address::ConvertFrom(device->GetAddress()))] = PeekPointer(device);
        }
        m_byAddress.assign(sorted.begin(), sorted.end());
    }
    const Addressed wanted{ToKey(address), nullptr};
    // Addresses are mostly handed out in a row, and then each tells where it is.
    if (const uint64_t guess = wanted.first - m_byAddress.front().first;
        guess < m_byAddress.size() && m_byAddress[guess].first == wanted.first)
    {
        return m_byAddress[guess].second;
    }
    const auto entry = std::lower_bound(m_byAddress.begin(), m_byAddress.end(), wanted);
    return entry != m_byAddress.end() && entry->first == wanted.first ? entry->second : nullptr;
}

std::vector<NeighbourIndex::Neighbour>
DiskChannel::FindNeighbours(const Spot& spot)
{
    if (m_links.topology)
    {
        std::vector<NeighbourIndex::Neighbour> linked;
        for (const auto& link : m_links.topology->GetSite(spot.node).links)
        {
            if (const auto entry = m_byNode.find(link.to); entry != m_byNode.end())
            {
                linked.push_back({entry->second, spot.place});
            }
        }
        return linked;
    }
    // Not in Add: scripts often install mobility after the devices.
    while (m_neighbours->GetSize() < m_devices.size())
    {
        m_neighbours->Add(m_devices[m_neighbours->GetSize()]->phy.GetMobility());
    }
    return m_neighbours->Find(spot.place, m_links.GetHorizon(m_links.GetReach()));
}

double
DiskChannel::Recall(const DiskTransmission& signal, uint32_t node, double squared) const
{
    if (node == signal.origin.node)
    {
        return 0;
    }
    if (!signal.distances)
    {
        signal.distances = std::make_unique<DiskTransmission::Distances>();
    }
    const auto [entry, isNew] = signal.distances->byNode.try_emplace(node);
    return isNew ? entry->second = m_links.Draw(signal.origin.node, node, squared) : entry->second;
}

inline void
DiskChannel::Defer(DiskBackoff& backoff,
                   const DiskTransmission& signal,
                   double squaredDistance) const
{
    if (const double squared = Perceive(signal, backoff.node, squaredDistance);
        m_links.IsSensed(squared))
    {
        backoff.Defer(signal.start, m_links.IsHeard(squared) ? signal.reservedUntil : signal.end);
    }
}

bool
DiskChannel::IsBusyAt(const Spot& spot, Nanos now) const
{
    const auto keepsBusy = [&](const DiskTransmission& signal, double squared) {
        if (!signal.timing.lora)
        {
            return signal.end > now && m_links.IsSensed(Perceive(signal, spot.node, squared));
        }
        // LoRa lies below the noise, so a radio notices only what it could receive.
        return signal.reservedUntil > now &&
               (signal.origin.node == spot.node ||
                signal.start + signal.timing.detectionDelay <= now) &&
               m_links.IsHeard(Perceive(signal, spot.node, squared));
    };
    bool isBusy = false;
    m_signals.ForEachNear(spot,
                          GetSenseHorizon(),
                          [&](const DiskTransmission* signal, double squared) {
                              isBusy = isBusy || keepsBusy(*signal, squared);
                          });
    return isBusy;
}

void
DiskChannel::Contend(const Spot& spot, DiskBackoff* backoff, Nanos now)
{
    m_signals.ForEachNear(
        spot,
        GetSenseHorizon(),
        [&](const DiskTransmission* signal, double squared) { Defer(*backoff, *signal, squared); });
    // No event marks the end of the backoff that follows a node's last frame.
    m_contenders.RemoveIf(spot, [now](const DiskBackoff* other) { return other->GetEnd() < now; });
    m_contenders.Insert(spot, backoff);
}

void
DiskChannel::Leave(const Spot& spot, DiskBackoff* backoff)
{
    m_contenders.Remove(spot, backoff);
}

void
DiskChannel::Transmit(const Ptr<DiskTransmission>& signal, Nanos now)
{
    if (!m_areRatesChecked)
    {
        CheckRates();
    }
    m_longestSignal = std::max(m_longestSignal, signal->end - signal->start);
    for (; !m_history.empty() && m_history.front()->reservedUntil + m_longestSignal < now;
         m_history.pop_front())
    {
        m_signals.Remove(m_history.front()->origin, PeekPointer(m_history.front()));
    }
    m_history.push_back(signal);
    m_signals.Insert(signal->origin, PeekPointer(signal));
    m_contenders.ForEachNear(
        signal->origin,
        GetSenseHorizon(),
        [&](DiskBackoff* backoff, double squared) { Defer(*backoff, *signal, squared); });

    const bool isGroup = signal->frame && signal->frame->isGroup;
    if (isGroup || m_overhearing)
    {
        ScheduleQuickly(NanoSeconds(signal->end - now), [this, signal] { Spread(signal); });
    }
    if (DiskNetDevice* addressee =
            signal->frame && !isGroup ? FindDevice(signal->frame->to) : nullptr)
    {
        ScheduleQuickly(addressee->phy.nodeId, NanoSeconds(signal->end - now), [addressee, signal] {
            addressee->mac.ReceiveUnicast(signal);
        });
    }
}

DiskChannel::Overlap
DiskChannel::FindOverlap(const DiskTransmission& signal, const Spot& spot, double metres) const
{
    Overlap overlap; // Mostly stays empty, and then allocates nothing.
    m_signals.ForEachNear(spot,
                          metres + GetSenseHorizon(),
                          [&](const DiskTransmission* other, double) {
                              if (other != &signal && other->start < signal.end &&
                                  other->end > signal.start)
                              {
                                  overlap.reserve(16);
                                  overlap.push_back(other);
                              }
                          });
    return overlap;
}

void
DiskChannel::Spread(Ptr<DiskTransmission> signal)
{
    const Ptr<DiskFrame> frame = signal->frame;
    const bool isGroup = frame && frame->isGroup;
    Overlap overlap = FindOverlap(*signal, signal->origin, m_links.GetHorizon(m_links.GetReach()));
    const Time atOnce;
    const PacketStart start = frame ? PeekStart(*frame->packet) : PacketStart{};
    const auto neighbours = FindNeighbours(signal->origin);
    for (const auto& neighbour : neighbours)
    {
        m_devices[neighbour.index]->Prefetch();
    }
    for (const auto& [index, place] : neighbours)
    {
        DiskNetDevice* device = PeekPointer(m_devices[index]);
        const Spot spot{place, device->phy.nodeId};
        if (&device->phy == signal->sender ||
            !(m_links.IsPerfect() || device->phy.Hears(*signal, spot)))
        {
            continue;
        }
        if (m_links.topology)
        { // No distance bounds what is near its neighbours.
            overlap = FindOverlap(*signal, spot);
        }
        device->phy.NotifyHeard(*signal);
        const bool takesIt =
            isGroup || (frame && device->IsPromiscuous() && device != FindDevice(frame->to));
        if (takesIt && device->phy.Survives(*signal, overlap, spot) &&
            !device->Absorb(frame->protocol, start))
        {
            m_arrivals.emplace_back(device, frame);
            Simulator::ScheduleWithContext(device->phy.nodeId, atOnce, GetPointer(m_passUp));
        }
    }
}

} // namespace ns3::charging
