// SPDX-License-Identifier: GPL-2.0-only

#include "charging-route-signer.h"

#include "ns3/charging-checked-header.h"

namespace ns3::charging
{

NS_OBJECT_ENSURE_REGISTERED(RouteSigner);

namespace
{

struct RouteProof
{
    static std::optional<RouteProof> Read(const Bytes& bytes)
    {
        RouteProof proof;
        const bool isWhole = ReadWhole(bytes, [&proof](FieldReader& in) {
            proof = {in.Address(), in.Block(), in.Block()};
            return true;
        });
        return isWhole ? std::optional(proof) : std::nullopt;
    }

    Bytes Write() const
    {
        Bytes bytes;
        AppendInteger(bytes, originator.Get());
        AppendBlock(bytes, signature);
        AppendBlock(bytes, hopSignature);
        return bytes;
    }

    Ipv4Address originator;
    Bytes signature;
    Bytes hopSignature;
};

} // namespace

TypeId
RouteSigner::GetTypeId()
{
    static TypeId tid =
        TypeId("ns3::charging::RouteSigner")
            .SetParent<Object>()
            .SetGroupName("Charging")
            .AddTraceSource("Drop",
                            "A request or reply ends at this node, with the reason.",
                            MakeTraceSourceAccessor(&RouteSigner::m_dropTrace),
                            "ns3::charging::RouteSigner::DropTracedCallback");
    return tid;
}

RouteSigner::RouteSigner(Signer* signer, bool signsEveryHop)
    : m_signer(signer),
      m_signsEveryHop(signsEveryHop)
{
}

bool
RouteSigner::SignsEveryHop() const
{
    return m_signsEveryHop;
}

void
RouteSigner::Submit(Operation operation,
                    const Ptr<Claim>& claim,
                    const std::function<void(bool)>& done)
{
    const char* name = operation == Operation::SIGN ? label::ROUTE_SIGN : label::ROUTE_VERIFY;
    m_signer->Submit(name, operation, claim, [this, done](DropReason failure, Time) {
        if (failure)
        {
            m_dropTrace(failure);
        }
        done(!failure);
    });
}

void
RouteSigner::Sign(Bytes message, const Send& made)
{
    const auto claim = Create<Claim>(Ipv4Address(), std::move(message));
    Submit(Operation::SIGN, claim, [claim, made](bool isSigned) {
        if (isSigned)
        {
            made(claim->signature);
        }
    });
}

void
RouteSigner::Originate(Ipv4Address self, Bytes fixed, const Send& send)
{
    Sign(std::move(fixed),
         [self, send](const Bytes& signature) { send(RouteProof{self, signature, {}}.Write()); });
}

void
RouteSigner::PassOn(Bytes whole, const Bytes& proof, const Send& send)
{
    if (!m_signsEveryHop)
    {
        send(proof);
        return;
    }
    Sign(std::move(whole), [earlier = *RouteProof::Read(proof), send](const Bytes& signature) {
        send(RouteProof{earlier.originator, earlier.signature, signature}.Write());
    });
}

void
RouteSigner::Check(const Arrival& arrival, const std::function<void(bool)>& done)
{
    const auto proof = RouteProof::Read(arrival.proof);
    if (!proof || arrival.originator.value_or(proof->originator) != proof->originator)
    {
        m_dropTrace(drop::BAD_SIGNATURE);
        done(false);
        return;
    }
    const Registry& keys = *m_signer->registry;
    const auto hop = m_signsEveryHop && keys.Find(arrival.neighbour) != keys.Find(proof->originator)
                         ? Create<Claim>(arrival.neighbour, arrival.whole, proof->hopSignature)
                         : nullptr;
    const auto origin = Create<Claim>(proof->originator, arrival.fixed, proof->signature);
    Submit(Operation::VERIFY, origin, [this, hop, done](bool holds) {
        holds&& hop ? Submit(Operation::VERIFY, hop, done) : done(holds);
    });
}

} // namespace ns3::charging
