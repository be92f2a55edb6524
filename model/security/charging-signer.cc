// SPDX-License-Identifier: GPL-2.0-only

#include "charging-signer.h"

namespace ns3::charging
{

NS_OBJECT_ENSURE_REGISTERED(Signer);

TypeId
Signer::GetTypeId()
{
    static TypeId tid =
        TypeId("ns3::charging::Signer").SetParent<Object>().SetGroupName("Charging");
    return tid;
}

Signer::Signer(Cpu* processor, Ptr<const Registry> keys, uint32_t nodeId)
    : cpu(processor),
      registry(keys),
      self(&keys->GetMember(nodeId)),
      cost(&cpu->GetCostTable()->GetSignatureCost(keys->GetScheme().name)),
      m_table(cpu->GetCostTable())
{
}

Effort
Signer::Draw(Operation operation, uint32_t bytes) const
{
    return cpu->Draw(operation, *cost, bytes);
}

Bytes
Signer::Sign(const Bytes& message)
{
    const bool forges = isForger || behaviourForges;
    if (forges && !m_forgersKeys)
    {
        m_forgersKeys =
            KeyPair::Make(registry->GetScheme(), registry->GetMode(), KeyPair::STRANGER);
    }
    return (forges ? m_forgersKeys : self->keys)->Sign(message);
}

DropReason
Signer::Apply(Operation operation, Claim& claim)
{
    if (operation == Operation::SIGN)
    {
        claim.signature = Sign(claim.message);
        return nullptr;
    }
    const Member* signer = registry->Find(claim.signer);
    return signer && registry->Verify(*signer, claim.message, claim.signature)
               ? nullptr
               : drop::BAD_SIGNATURE;
}

} // namespace ns3::charging
