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
        TypeId("ns3::charging::RouteSigner").SetParent<Object>().SetGroupName("Charging");
    return tid;
}

RouteSigner::RouteSigner(MessageSigner* signer, bool signsEveryHop)
    : m_signer(signer),
      m_signsEveryHop(signsEveryHop)
{
}

void
RouteSigner::DoDispose()
{
    m_waiting = {};
    Object::DoDispose();
}

bool
RouteSigner::SignsEveryHop() const
{
    return m_signsEveryHop;
}

void
RouteSigner::Originate(Ipv4Address self, Bytes fixed, const Send& send)
{
    m_signer->Sign(label::ROUTE_SIGN,
                   std::move(fixed),
                   [self, send](const MessageSigner::Outcome& outcome) {
                       if (!outcome.failure)
                       {
                           send(RouteProof{self, outcome.signature, {}}.Write());
                       }
                   });
}

void
RouteSigner::PassOn(Bytes whole, const Bytes& proof, const Send& send)
{
    if (!m_signsEveryHop)
    {
        send(proof);
        return;
    }
    m_signer->Sign(
        label::ROUTE_SIGN,
        std::move(whole),
        [earlier = *RouteProof::Read(proof), send](const MessageSigner::Outcome& outcome) {
            if (!outcome.failure)
            {
                send(RouteProof{earlier.originator, earlier.signature, outcome.signature}.Write());
            }
        });
}

void
RouteSigner::CheckReply(const Arrival& arrival, const std::function<void()>& accept)
{
    Check(arrival, [accept](bool holds) {
        if (holds)
        {
            accept();
        }
    });
}

void
RouteSigner::CheckRequest(uint64_t key,
                          const Arrival& arrival,
                          const std::function<void()>& accept,
                          std::function<void()> retry)
{
    if (m_waiting.Wait(key, std::move(retry)))
    {
        return;
    }
    Check(arrival, [this, key, accept](bool holds) {
        if (holds)
        {
            accept();
        }
        m_waiting.Release(key);
    });
}

void
RouteSigner::Check(const Arrival& arrival, const std::function<void(bool)>& done)
{
    const auto proof = RouteProof::Read(arrival.proof);
    if (!proof || arrival.originator.value_or(proof->originator) != proof->originator)
    {
        m_signer->Refuse(drop::BAD_SIGNATURE);
        done(false);
        return;
    }
    const Keyring& keyring = m_signer->GetKeyring();
    const bool needsHop = m_signsEveryHop && keyring.FindOwner(arrival.neighbour) !=
                                                 keyring.FindOwner(proof->originator);
    const Keyring::Claim hop{arrival.neighbour, arrival.whole, proof->hopSignature};
    const auto last = [done](const MessageSigner::Outcome& outcome) { done(!outcome.failure); };
    m_signer->Verify(label::ROUTE_VERIFY,
                     {proof->originator, arrival.fixed, proof->signature},
                     [this, needsHop, hop, last](const MessageSigner::Outcome& outcome) {
                         if (needsHop && !outcome.failure)
                         {
                             m_signer->Verify(label::ROUTE_VERIFY, hop, last);
                         }
                         else
                         {
                             last(outcome);
                         }
                     });
}

} // namespace ns3::charging
