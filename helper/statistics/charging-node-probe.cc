// SPDX-License-Identifier: GPL-2.0-only

#include "charging-node-probe.h"

#include "ns3/charging-layer.h"
#include "ns3/charging-listener.h"
#include "ns3/charging-membership.h"
#include "ns3/charging-protocol.h"
#include "ns3/charging-radio-traces.h"
#include "ns3/charging-uplink.h"

namespace ns3::charging
{

void
WatchNode(Ptr<Node> node, Ptr<const Stream> stream)
{
    const auto note = [stream,
                       id = node->GetId()](Quantity quantity, double amount = 1, Time time = {}) {
        stream->Emit(&Sink::OnSample, id, quantity, amount, time);
    };
    const auto noteWork = [note](Quantity quantity) {
        return [note, quantity](Ptr<const Packet>, Time cost) { note(quantity, 1, cost); };
    };
    if (const auto protocol = node->GetObject<Protocol>())
    {
        Listen(protocol, "Sign", noteWork(Quantity::SIGNING));
        Listen(protocol, "Verify", [note](Ptr<const Packet>, Time cost, bool) {
            note(Quantity::VERIFYING, 1, cost);
        });
        Listen(protocol, "Hash", noteWork(Quantity::OTHER_WORK));
        Listen(protocol, "ControlWork", noteWork(Quantity::CONTROL_WORK));
        Listen(protocol, "ControlTx", [note](Ptr<const Packet>) {
            note(Quantity::CONTROL_MESSAGE);
        });
        const auto uplink = node->GetObject<Uplink>();
        Listen(uplink, "Upload", [note](uint32_t bytes, bool isRepeat) {
            note(isRepeat ? Quantity::REPEAT : Quantity::UPLOAD, bytes);
        });
        Listen(uplink, "Acknowledge", [note](Time delay) {
            note(Quantity::ACKNOWLEDGEMENT, 1, delay);
        });
        Listen(uplink, "Overflow", [note] { note(Quantity::LOST_REPORT); });
    }
    if (const auto membership = node->GetObject<Membership>())
    {
        Listen(membership, "Adopt", [note] { note(Quantity::CERTIFICATE); });
        Listen(membership, "Verify", [note](uint32_t, bool isValid) {
            note(Quantity::CHECK, isValid ? 0 : 1);
        });
    }
    const auto cpu = node->GetObject<Cpu>();
    Listen(cpu, "QueueLength", [note](uint32_t, uint32_t length) {
        note(Quantity::QUEUE, length);
    });
    Listen(cpu, "Job", [note](Time, Time duration) { note(Quantity::JOB, 1, duration); });
    Listen(cpu, "Energy", [note](Time, double joules) { note(Quantity::ENERGY, joules); });
    Listen(cpu, "Powered", [note](bool, bool isPowered) {
        if (!isPowered)
        {
            note(Quantity::EMPTY);
        }
    });
    Listen(node->GetObject<Layer>(), "Handle", noteWork(Quantity::OTHER_WORK));
    for (uint32_t i = 0; i < node->GetNDevices(); ++i)
    {
        WatchAirTime(node->GetDevice(i), true, [note](Time duration) {
            note(Quantity::AIR_TIME, 1, duration);
        });
    }
    note(Quantity::ENERGY, 0);
}

WorkTotals
ReportOutsideWork(const Node& node, const Stream& stream)
{
    WorkTotals work = node.GetObject<Cpu>()->GetWork();
    work.erase(label::CHARGING);
    for (const auto& [name, total] : work)
    {
        const Quantity quantity =
            name == label::SIGN     ? Quantity::SIGNING
            : name == label::VERIFY ? Quantity::VERIFYING
            : name == label::ROUTE_SIGN || name == label::ROUTE_VERIFY || name == label::CERTIFICATE
                ? Quantity::CONTROL_WORK
                : Quantity::OTHER_WORK;
        stream.Emit(&Sink::OnSample,
                    node.GetId(),
                    quantity,
                    static_cast<double>(total.operations),
                    total.time);
    }
    return work;
}

} // namespace ns3::charging
