// SPDX-License-Identifier: GPL-2.0-only

#include "charging-traffic.h"

#include "ns3/charging-broadcaster.h"
#include "ns3/charging-listener.h"
#include "ns3/charging-plain-tag.h"
#include "ns3/charging-traveller.h"
#include "ns3/inet-socket-address.h"
#include "ns3/node-list.h"
#include "ns3/packet-sink-helper.h"
#include "ns3/random-variable-stream.h"
#include "ns3/simulator.h"
#include "ns3/uinteger.h"

#include <algorithm>
#include <cmath>
#include <set>

namespace ns3::charging
{

namespace
{

constexpr uint16_t SINK_PORT = 9;

/// When an echo request was made. A tag, so that a message of any size can have it.
struct Departure
{
    static constexpr const char* NAME = "ns3::charging::DepartureTag";
    int64_t step{Simulator::Now().GetTimeStep()};
};

using DepartureTag = PlainTag<Departure>;

/// Answer with a new packet: the one that came carries the tags of its way here.
void
Echo(Ptr<Socket> socket)
{
    Address client;
    const auto request = socket->RecvFrom(client);
    const auto reply = Create<Packet>(request->GetSize());
    if (DepartureTag departure; request->PeekPacketTag(departure))
    {
        reply->AddPacketTag(departure);
    }
    socket->SendTo(reply, 0, client);
}

std::string
GetSocketFactory(const TrafficSettings& settings)
{
    return settings.transport == "tcp" ? "ns3::TcpSocketFactory" : "ns3::UdpSocketFactory";
}

/// Who is present at one time.
struct Attendance
{
    /// Take it of the first @p count nodes, at @p time.
    Attendance(uint32_t count, Time time)
    {
        const auto toTime = [](double seconds) {
            return seconds > 1e9 ? Time::Max() : Seconds(seconds);
        };
        for (uint32_t node = 0; node < count; ++node)
        {
            const auto traveller = node < NodeList::GetNNodes()
                                       ? NodeList::GetNode(node)->GetObject<Traveller>()
                                       : nullptr;
            // The margin keeps a rounded time from falling just short of a change.
            const double seconds = time.GetSeconds() + 1e-6;
            const auto stay =
                traveller ? traveller->GetItinerary().FindStay(seconds) : Itinerary::Stay{0, NEVER};
            if (stay.from <= seconds)
            {
                present.emplace_back(node, toTime(stay.until));
                ready = stay.from > 0 ? Max(ready, Seconds(stay.from) + MicroSeconds(1)) : ready;
            }
            nextChange = Min(nextChange, toTime(stay.from <= seconds ? stay.until : stay.from));
        }
    }

    std::vector<std::pair<uint32_t, Time>> present; ///< Each with the time at which it leaves
    Time
        ready; ///< Just after the last came, since a packet sent at that instant would be too early
    Time nextChange{Time::Max()}; ///< When a node next comes or goes
};

Goodput
MakeGoodput(const std::vector<Connection>& connections,
            double rate,
            const std::optional<Time>& span)
{
    Time start = connections.empty() ? Time() : connections.front().start;
    Time end = start;
    for (const Connection& connection : connections)
    {
        start = Min(start, connection.start);
        end = Max(end, connection.start + Seconds(connection.messages / rate));
    }
    return {start, span.value_or(end - start)};
}

} // namespace

std::vector<Connection>
DrawConnections(const ConnectionPattern& pattern,
                uint32_t nodes,
                double rate,
                Time from,
                Time until,
                int64_t stream)
{
    std::vector<Connection> connections;
    const Attendance atFirst(nodes, from);
    const bool areShort = rate * pattern.meanSeconds < 25;
    for (uint32_t slot = 0; slot < pattern.concurrent; ++slot)
    {
        // A stream per slot, so that a longer run or one more flow leaves the others as they were.
        const auto random = CreateObject<UniformRandomVariable>();
        random->SetStream(stream + slot);
        Attendance attendance = atFirst;
        for (Time start = from + Seconds(random->GetValue() / (areShort ? rate : 1));
             start < until;)
        {
            if (start >= attendance.nextChange)
            {
                attendance = Attendance(nodes, start);
            }
            start = Max(start, attendance.ready);
            const auto& present = attendance.present;
            const uint32_t count = present.size();
            if (count < 2)
            {
                start = attendance.nextChange;
                continue;
            }
            const uint32_t first = random->GetInteger(0, count - 1);
            const auto [source, sourceLeaves] = present[first];
            const auto [destination, destinationLeaves] =
                present[(first + random->GetInteger(1, count - 1)) % count];
            const Time end =
                std::min({until,
                          sourceLeaves,
                          destinationLeaves,
                          start + Seconds(-pattern.meanSeconds * std::log(random->GetValue()))});
            const double messages = std::ceil((end - start).GetSeconds() * rate);
            if (end > start)
            {
                connections.push_back(
                    {source, destination, start, static_cast<uint64_t>(messages)});
            }
            start = areShort ? Max(end, start + Seconds(messages / rate)) : end;
        }
    }
    return connections;
}

/// Sends one connection's messages.
class Traffic::Sender : public SimpleRefCount<Sender>
{
  public:
    Sender(Traffic* traffic,
           const Connection& connection,
           Ptr<Node> node,
           Ipv4Address from,
           Ipv4Address to)
        : m_traffic(traffic),
          m_settings(traffic->m_settings),
          m_connection(connection),
          m_node(node),
          m_from(from),
          m_to(to),
          m_goodput(MakeGoodput({connection}, m_settings.rate, {}))
    {
        Simulator::ScheduleWithContext(node->GetId(),
                                       connection.start - Simulator::Now(),
                                       &Sender::Tick,
                                       this);
    }

    bool IsFinished() const
    {
        return m_produced == m_connection.messages &&
               (!m_socket || m_failed ||
                (m_backlog == 0 && m_socket->GetTxAvailable() >= m_emptyBuffer));
    }

    /// @return The bytes that its transfer's rate amounts to, in the time for which it sends.
    double GetSustainedBytes() const
    {
        return m_goodput.GetTransferRate(m_connection.messages * m_settings.messageBytes) *
               m_goodput.GetSpan().GetSeconds();
    }

  private:
    bool IsTcp() const
    {
        return m_settings.transport == "tcp";
    }

    bool IsEcho() const
    {
        return m_settings.transport == "echo";
    }

    void Tick()
    {
        ++m_backlog;
        m_traffic->Count("offered_bytes", m_settings.messageBytes);
        if (++m_produced < m_connection.messages)
        {
            const Time next =
                m_connection.start + NanoSeconds(std::llround(1e9 * m_produced / m_settings.rate));
            Simulator::Schedule(next - Simulator::Now(), &Sender::Tick, this);
        }
        if (m_settings.IsBroadcast())
        {
            const auto kind =
                m_settings.transport == "flood" ? Broadcaster::FLOOD : Broadcaster::BEACON;
            m_node->GetObject<Broadcaster>()->Send(kind, Bytes(m_settings.messageBytes));
        }
        else if (!m_socket)
        {
            Open();
        }
        Flush(nullptr, 0);
    }

    void Open()
    {
        m_socket = Socket::CreateSocket(m_node, TypeId::LookupByName(GetSocketFactory(m_settings)));
        if (IsTcp())
        {
            m_socket->SetAttribute("SegmentSize", UintegerValue(m_settings.messageBytes));
            m_socket->SetConnectCallback(MakeListener(&Sender::OnConnected, this),
                                         MakeListener(&Sender::OnFailed, this));
            m_socket->SetCloseCallbacks({}, MakeListener(&Sender::OnFailed, this));
            m_socket->SetSendCallback(MakeListener(&Sender::Flush, this));
        }
        if (IsEcho())
        {
            m_socket->SetRecvCallback(MakeListener(&Traffic::OnEcho, m_traffic));
        }
        m_socket->Bind(InetSocketAddress(m_from, 0));
        m_emptyBuffer = m_socket->GetTxAvailable();
        m_isOpen = !IsTcp();
        if (m_socket->Connect(InetSocketAddress(m_to, SINK_PORT)) != 0)
        {
            m_socket = nullptr; // TCP has no route yet; the next message tries again.
        }
    }

    void OnConnected(Ptr<Socket> socket)
    {
        Address own;
        socket->GetSockName(own);
        m_traffic->m_transfers[own] = &m_goodput;
        m_isOpen = true;
        Flush(socket, 0);
    }

    void OnFailed(Ptr<Socket>)
    {
        m_isOpen = false;
        m_failed = true;
    }

    void Flush(Ptr<Socket>, uint32_t)
    {
        for (; m_isOpen && m_backlog > 0 && m_socket->GetTxAvailable() >= m_settings.messageBytes;
             --m_backlog)
        {
            const auto message = Create<Packet>(m_settings.messageBytes);
            if (IsEcho())
            {
                message->AddPacketTag(DepartureTag());
            }
            m_socket->Send(message);
        }
        if (m_isOpen && !IsEcho() && m_backlog == 0 && m_produced == m_connection.messages)
        {
            m_isOpen = false;
            m_socket->Close();
        }
    }

    Traffic* m_traffic;
    const TrafficSettings& m_settings;
    Connection m_connection;
    Ptr<Node> m_node;
    Ipv4Address m_from;
    Ipv4Address m_to;
    Goodput m_goodput; ///< Under TCP
    Ptr<Socket> m_socket;
    uint64_t m_produced{0};
    uint64_t m_backlog{0};     ///< Messages that TCP has had no room for
    uint32_t m_emptyBuffer{0}; ///< The socket's room when all is acknowledged
    bool m_isOpen{false};
    bool m_failed{false};
};

Traffic::Traffic(TrafficSettings settings,
                 const NodeContainer& nodes,
                 const Ipv4InterfaceContainer& interfaces,
                 const std::vector<Connection>& connections,
                 const std::optional<Time>& duration)
    : m_settings(std::move(settings)),
      m_nodes(nodes),
      m_interfaces(interfaces),
      m_goodput(MakeGoodput(connections, m_settings.rate, duration))
{
    for (const auto& connection : connections)
    {
        if (!connection.isOpen)
        {
            Add(connection);
        }
    }
}

void
Traffic::Add(const Connection& connection)
{
    const auto destination = m_nodes.Get(connection.destination);
    const Ipv4Address address = m_interfaces.GetAddress(connection.destination);
    const bool isNew =
        !m_settings.IsBroadcast() && m_listening.insert(connection.destination).second;
    if (isNew && m_settings.transport == "echo")
    {
        const auto server =
            Socket::CreateSocket(destination, TypeId::LookupByName(GetSocketFactory(m_settings)));
        server->Bind(InetSocketAddress(address, SINK_PORT));
        server->SetRecvCallback(MakeListener(&Echo));
    }
    else if (isNew)
    {
        PacketSinkHelper sink(GetSocketFactory(m_settings),
                              InetSocketAddress(Ipv4Address::GetAny(), SINK_PORT));
        Listen(sink.Install(destination).Get(0), "Rx", &Traffic::OnReceived, this);
    }
    m_senders.push_back(Create<Sender>(this,
                                       connection,
                                       m_nodes.Get(connection.source),
                                       m_interfaces.GetAddress(connection.source),
                                       address));
}

Traffic::~Traffic() = default;

void
Traffic::AddTo(Ptr<Series> series)
{
    m_series = series;
    if (series && m_settings.transport == "voip")
    {
        series->delayBudgetMs = m_settings.delayBudgetMs;
    }
}

void
Traffic::Count(std::string_view name, uint32_t bytes)
{
    if (m_series)
    {
        m_series->Add(name, Simulator::Now(), bytes);
    }
}

void
Traffic::OnReceived(Ptr<const Packet> packet, const Address& from)
{
    Count("received_bytes", packet->GetSize());
    m_goodput.Add(packet->GetSize());
    if (const auto transfer = m_transfers.find(from); transfer != m_transfers.end())
    {
        transfer->second->Add(packet->GetSize());
    }
}

void
Traffic::OnEcho(Ptr<Socket> socket)
{
    const auto reply = socket->Recv();
    if (DepartureTag departure; reply->PeekPacketTag(departure))
    {
        m_roundTrips.push_back(Simulator::Now() - TimeStep(departure.step));
        OnReceived(reply, {});
    }
}

const std::vector<Time>&
Traffic::GetRoundTrips() const
{
    return m_roundTrips;
}

bool
Traffic::IsFinished() const
{
    return std::all_of(m_senders.begin(), m_senders.end(), [](const Ptr<Sender>& sender) {
        return sender->IsFinished();
    });
}

uint64_t
Traffic::GetReceivedBytes() const
{
    return m_goodput.GetBytes();
}

std::optional<double>
Traffic::GetGoodputKbps() const
{
    if (m_senders.empty() || m_settings.IsBroadcast())
    {
        return std::nullopt;
    }
    constexpr double kilobitsInAByte = 0.008;
    if (m_settings.transport != "tcp")
    {
        return kilobitsInAByte * m_goodput.GetDatagramRate();
    }
    double bytes = 0;
    for (const auto& sender : m_senders)
    {
        bytes += sender->GetSustainedBytes();
    }
    // Transfers that end one after another may add up to more than was ever carried at once.
    return kilobitsInAByte *
           std::min(bytes / m_goodput.GetSpan().GetSeconds(), m_goodput.GetDatagramRate());
}

} // namespace ns3::charging
