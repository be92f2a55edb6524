// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_GOODPUT_H
#define CHARGING_GOODPUT_H

#include "ns3/nstime.h"

namespace ns3::charging
{

/**
 * @ingroup charging
 * The rate at which an application's bytes arrive.
 *
 * Dividing by the time to the last arrival would let one late packet lower the rate, and so
 * reward a network for losing that packet. The time is therefore that of the traffic, unless
 * queues were still being emptied afterwards.
 */
class Goodput
{
  public:
    /// For traffic that is made from @p start on, for this @p span.
    Goodput(Time start, Time span);

    /// So many @p bytes arrive now.
    void Add(uint32_t bytes);

    /// @return All bytes that have arrived.
    uint64_t GetBytes() const;

    /// @return The time of the traffic.
    Time GetSpan() const;

    /**
     * @return In bytes a second: all bytes over the span, but no more than the best rate from the
     * start to an arrival, or of a stretch under load that has a quarter of the span and a second.
     */
    double GetDatagramRate() const;

    /**
     * @param total The bytes of the whole transfer.
     * @return In bytes a second: the rate within the span, or that of the whole transfer if it is
     * higher. An unfinished transfer has lasted until now.
     */
    double GetTransferRate(uint64_t total) const;

  private:
    Time m_start;               ///< Of the traffic
    Time m_span;                ///< Its length
    Time m_firstArrival;        ///< Of any bytes
    Time m_lastArrival;         ///< Of any bytes
    uint64_t m_bytes{0};        ///< In all
    uint64_t m_bytesInSpan{0};  ///< Of those, before the traffic ended
    Time m_stretchStart;        ///< The arrival that began the current stretch
    uint64_t m_stretchBytes{0}; ///< Since that arrival
    double m_bestRate{0};       ///< Of a stretch, or from the start, in bytes a second
};

} // namespace ns3::charging

#endif // CHARGING_GOODPUT_H
