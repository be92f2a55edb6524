// SPDX-License-Identifier: GPL-2.0-only

#include "charging-message-signer.h"

namespace ns3::charging
{

NS_OBJECT_ENSURE_REGISTERED(MessageSigner);

TypeId
MessageSigner::GetTypeId()
{
    static TypeId tid =
        TypeId("ns3::charging::MessageSigner").SetParent<Object>().SetGroupName("Charging");
    return tid;
}

MessageSigner::MessageSigner(uint32_t nodeId, Cpu* cpu, Ptr<Keyring> keyring)
    : m_nodeId(nodeId),
      m_cpu(cpu),
      m_keyring(keyring),
      m_cost(cpu->GetCostTable()->GetSignatureCost(keyring->GetScheme().name))
{
}

void
MessageSigner::Sign(const char* name, Bytes message, const Done& done)
{
    const uint32_t bytes = message.size();
    auto act = [this, message = std::move(message)] {
        const auto owner = isForger || behaviourForges ? std::nullopt : std::optional(m_nodeId);
        return Outcome{nullptr, Time(), m_keyring->Sign(owner, message)};
    };
    Submit(name, Operation::SIGN, bytes, std::move(act), done);
}

void
MessageSigner::Verify(const char* name, Keyring::Claim claim, const Done& done)
{
    const uint32_t bytes = claim.message.size();
    auto act = [this, claim = std::move(claim)] {
        return Outcome{m_keyring->Verify(claim) ? nullptr : drop::BAD_SIGNATURE, Time(), {}};
    };
    Submit(name, Operation::VERIFY, bytes, std::move(act), done);
}

void
MessageSigner::Submit(const char* name,
                      Operation operation,
                      uint32_t bytes,
                      std::function<Outcome()> act,
                      const Done& done)
{
    m_cpu->RequireEnergy(m_cost);
    auto job = [this, operation, bytes, act = std::move(act), done]() -> Cpu::Work {
        if (!m_cpu->IsPowered())
        {
            Conclude({drop::BATTERY_EMPTY, Time(), {}}, done);
            return {};
        }
        const Effort effort = m_cpu->Draw(operation, m_cost, bytes);
        Outcome outcome = act();
        outcome.spent = effort.time;
        return {effort, [this, outcome = std::move(outcome), done] { Conclude(outcome, done); }};
    };
    if (!m_cpu->Submit(std::move(job), nullptr, name))
    {
        Conclude({drop::CPU_QUEUE_FULL, Time(), {}}, done);
    }
}

void
MessageSigner::Conclude(const Outcome& outcome, const Done& done)
{
    if (outcome.failure)
    {
        Refuse(outcome.failure);
    }
    done(outcome);
}

void
MessageSigner::Refuse(DropReason reason)
{
    ++m_refused[reason];
}

const Keyring&
MessageSigner::GetKeyring() const
{
    return *m_keyring;
}

const Cost&
MessageSigner::GetCost() const
{
    return m_cost;
}

const std::map<std::string, uint64_t>&
MessageSigner::GetRefused() const
{
    return m_refused;
}

} // namespace ns3::charging
