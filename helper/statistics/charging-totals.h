// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_TOTALS_H
#define CHARGING_TOTALS_H

#include "charging-sink.h"

namespace ns3::charging
{

/**
 * @ingroup charging
 * The sink that adds a network's measurements up, by the same rules for flows and broadcasts.
 */
class Totals : public Sink
{
  public:
    /// @return The sums. That uses them up, so ask a copy.
    Statistics Take();

    /// @return The figures of the node @p id so far.
    const NodeStatistics& GetNode(uint32_t id);

    void OnStep(const Step& step) override;
    void OnHop(const Hop& hop) override;
    void OnFate(const Fate& fate) override;
    void OnReception(const Reception& reception) override;
    void OnSample(uint32_t id, Quantity quantity, double amount, Time time) override;
    void OnRefusal(uint32_t id, Refused what, DropReason reason) override;

  private:
    /// One node's figures.
    struct Row : NodeStatistics
    {
        Time busySince; ///< The start of the latest stretch of work
        Time busyUntil; ///< Its end so far
    };

    /// @return Those of the node @p id.
    Row& GetRow(uint32_t id);

    /// The traffic goes on. Routing counts from the first such moment to the last, so that neither
    /// the warm-up nor a protocol's longer drain adds to its load.
    void NoteTraffic();

    bool m_hasTraffic{false};               ///< Whether that has begun
    Usage m_routing;                        ///< Since then
    Statistics m_sums;                      ///< The total has only the delays of broadcasts
    std::vector<std::optional<Row>> m_rows; ///< By node id
    UploadStatistics m_uploads;             ///< Without the reports that wait
    CertificateStatistics m_certificates;   ///< Of all nodes
};

} // namespace ns3::charging

#endif // CHARGING_TOTALS_H
