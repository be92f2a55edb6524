// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_CERTIFICATE_CACHE_H
#define CHARGING_CERTIFICATE_CACHE_H

#include "charging-station.h"

#include "ns3/charging-certificate.h"

namespace ns3::charging
{

/**
 * @ingroup charging
 * The certificates that a node has verified, and the packets that wait for one that it lacks.
 */
class CertificateCache
{
  public:
    /// How to ask.
    struct Settings
    {
        Time timeout;         ///< Between requests, and after a refusal
        uint32_t attempts;    ///< Requests before the waiting packets are dropped
        uint32_t heldPackets; ///< The most that wait for one certificate
        Time lifetime;        ///< Of a certificate. The founders' first ones date from time zero
    };

    /// Gets whether a certificate is good, or nothing if the node could not check it.
    using Verified = std::function<void(std::optional<bool> isValid)>;

    /// Serve @p station under @p settings, which their owner may change.
    CertificateCache(const Station* station, const Settings* settings);
    ~CertificateCache();
    CertificateCache(const CertificateCache&) = delete;
    CertificateCache& operator=(const CertificateCache&) = delete;

    /// Call @p next once @p subject is known to be a member, or else drop @p packet.
    void Require(const Member& subject, Ptr<const Packet> packet, std::function<void()> next);

    /// @return Whether @p certificate of @p subject is worth a check. If it only repeats a refusal,
    /// the packets that wait for it are dropped.
    bool IsNews(const Member& subject, const Certificate& certificate);

    /// Check @p certificate of @p subject on the CPU, and call @p verified.
    void Verify(const Member& subject, const Certificate& certificate, const Verified& verified);

  private:
    /// What is known of one node.
    struct Entry
    {
        Time expiry;          ///< Of its best verified certificate
        Digest lastChecked{}; ///< Of the latest certificate that went to the CPU
        DropReason refusal{drop::NO_CERTIFICATE}; ///< What its latest answer amounts to
        Time refusedUntil;                        ///< It is not asked again before this
        std::vector<std::pair<Ptr<const Packet>, std::function<void()>>> held; ///< Waiting
        EventId timer;                                                         ///< The next request
    };

    /// @return The entry of @p subject.
    Entry& Find(const Member& subject);

    /// Ask @p subject for its certificate, or give up if no @p attempts are left.
    void Ask(const Member* subject, uint32_t attempts);

    /// Let the packets of @p entry go on, or drop them, by what is now known.
    void Release(Entry& entry);

    const Station* m_station;            ///< The node
    const Settings* m_settings;          ///< How to ask
    std::map<uint32_t, Entry> m_entries; ///< By node id
};

} // namespace ns3::charging

#endif // CHARGING_CERTIFICATE_CACHE_H
