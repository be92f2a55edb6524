// SPDX-License-Identifier: GPL-2.0-only

#include "lora-net-device.h"

#include "ns3/charging-accessors.h"
#include "ns3/charging-error.h"
#include "ns3/double.h"
#include "ns3/uinteger.h"

namespace ns3::charging
{

NS_OBJECT_ENSURE_REGISTERED(LoraNetDevice);

TypeId
LoraNetDevice::GetTypeId()
{
    constexpr uint32_t fixed = TypeId::ATTR_GET | TypeId::ATTR_CONSTRUCT;
    const auto of = [](uint32_t LoraModem::* field) {
        return MakeFieldAccessor<UintegerValue>(&LoraNetDevice::m_modem, field);
    };
    static TypeId tid = TypeId("ns3::charging::LoraNetDevice")
                            .SetParent<DiskNetDevice>()
                            .SetGroupName("Charging")
                            .AddConstructor<LoraNetDevice>()
                            .AddAttribute("SpreadingFactor",
                                          "The bits in a symbol.",
                                          fixed,
                                          UintegerValue(LoraModem().spreadingFactor),
                                          of(&LoraModem::spreadingFactor),
                                          MakeUintegerChecker<uint32_t>(7, 12))
                            .AddAttribute("Bandwidth",
                                          "In Hz.",
                                          fixed,
                                          UintegerValue(LoraModem().bandwidth),
                                          of(&LoraModem::bandwidth),
                                          MakeUintegerChecker<uint32_t>(62500, 500000))
                            .AddAttribute("CodingRate",
                                          "The bits that are sent for four of data.",
                                          fixed,
                                          UintegerValue(LoraModem().codingRate),
                                          of(&LoraModem::codingRate),
                                          MakeUintegerChecker<uint32_t>(5, 8))
                            .AddAttribute("Preamble",
                                          "In symbols.",
                                          fixed,
                                          UintegerValue(LoraModem().preamble),
                                          of(&LoraModem::preamble),
                                          MakeUintegerChecker<uint32_t>(6, 255))
                            .AddAttribute("DutyCycle",
                                          "The percentage of any hour for which it may send.",
                                          fixed,
                                          DoubleValue(100),
                                          MakeDoubleAccessor(&LoraNetDevice::m_dutyCycle),
                                          MakeDoubleChecker<double>(0.001, 100));
    return tid;
}

uint16_t
LoraNetDevice::GetMtu() const
{
    return std::min<uint16_t>(m_mtu, LoraModem::MTU);
}

void
LoraNetDevice::NotifyConstructionCompleted()
{
    if (m_dutyCycle < 100)
    {
        mac.dutyCycle.emplace().percent = m_dutyCycle;
    }
    Retime();
}

void
LoraNetDevice::Retime()
{
    if (mac.dataRate != DEFAULT_BIT_RATE || mac.broadcastRate != 0 || m_isDot11p)
    {
        throw ConfigError("DataRate, BroadcastRate and Dot11p mean nothing to a LoRa radio");
    }
    mac.timing = DiskTiming::ForLora(m_modem);
}

} // namespace ns3::charging
