// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_TESTBED_H
#define CHARGING_TESTBED_H

#include "charging-test.h"

#include "ns3/charging-behaviour.h"
#include "ns3/charging-helper.h"
#include "ns3/ipv4-header.h"
#include "ns3/ipv4-interface-container.h"
#include "ns3/socket.h"

namespace ns3::charging::test
{

/// A packet on a link, which a test may change.
struct Frame
{
    uint32_t from{0};   ///< The transmitting node
    Ipv4Header ip;      ///< Its payload size follows #payload
    Bytes payload;      ///< What follows the IP header
    uint32_t copies{1}; ///< How often it arrives
    Time delay;         ///< How late

    /// @return Whether it is a charged data packet.
    bool IsData() const;

    /// @return Whether it is a control message.
    bool IsControl() const;

    /// @return Whether it is a service message of @p type.
    bool IsService(uint8_t type) const;

    /// @return A data packet's sequence number.
    uint32_t GetSequence() const;

    /// @return Where a data packet's protocol header starts.
    size_t GetExtension() const;
};

/// Do @p action in @p seconds. ns-3.35 cannot schedule a lambda that captures.
void At(double seconds, const std::function<void()>& action);

/// Ends the simulation when it goes out of scope, and gives a run's figures as text.
class Trial
{
  public:
    explicit Trial(uint32_t nodeCount);
    ~Trial();

    /// Simulate until @p seconds, settle, and fill in #statistics.
    void Simulate(double seconds = 60);

    /// @return Such as "no-route=2 replay=1".
    std::string Drops() const;

    /// @return Each node's credits, a bar, and the operator's.
    std::string Balances() const;

    /// @return Each node's signatures.
    std::string Signs() const;

    /// @return Each node's verifications.
    std::string Verifies() const;

    /// @return What the layer of @p node dropped, in the form of Drops().
    std::string RefusedBy(uint32_t node) const;

    /// @return Whether every packet has a traced fate and the balances sum to zero.
    bool IsTracedAndBalanced() const;

    NodeContainer nodes;               ///< The nodes
    Ipv4InterfaceContainer interfaces; ///< Their addresses
    ChargingHelper charging;           ///< With modelled signatures unless a test says otherwise
    Statistics statistics;             ///< After Simulate()
};

/// Give @p node a behaviour of the test's own.
template <typename Cheat>
void
Corrupt(Trial& trial, uint32_t node)
{
    static const TypeId tid =
        TypeId(typeid(Cheat).name()).SetParent<Behaviour>().template AddConstructor<Cheat>();
    trial.charging.SetBehaviour(trial.nodes.Get(node), tid.GetName());
}

/// Nodes on links of 1 Mb/s without contention or loss, at first routed as a line.
class Testbed : public Trial
{
  public:
    static constexpr uint16_t PORT = 9; ///< Where every node listens

    /// Make @p nodeCount nodes whose links carry @p mtu bytes.
    explicit Testbed(uint32_t nodeCount, uint16_t mtu = 1500);

    /// From @p seconds on, route between any two nodes of @p path along it.
    void Route(const std::vector<uint32_t>& path, double seconds = 0);

    /// Send @p count packets of @p bytes from the first node to the last, a second apart from 1 s.
    void Send(uint32_t count,
              uint32_t bytes = 512,
              Time interval = Seconds(1),
              uint16_t port = PORT);

    /// Lose the data packets for which @p isLost holds.
    void Lose(const std::function<bool(const Frame&)>& isLost);

    std::function<void(Frame&)> onLink; ///< Sees every frame
    std::vector<Bytes> received;        ///< What the applications got

    /// @return The payload of @p bytes that Send() sends.
    static Bytes MakePayload(uint32_t bytes);

  private:
    void SetRoutes(std::vector<uint32_t> path);
    void Receive(Ptr<Socket> socket);

    Ptr<Socket> m_sender;
};

} // namespace ns3::charging::test

#endif // CHARGING_TESTBED_H
