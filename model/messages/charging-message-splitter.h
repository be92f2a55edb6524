// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_MESSAGE_SPLITTER_H
#define CHARGING_MESSAGE_SPLITTER_H

#include "ns3/address.h"
#include "ns3/charging-bytes.h"
#include "ns3/charging-checked-header.h"
#include "ns3/packet.h"

#include <map>

namespace ns3::charging
{

/**
 * @ingroup charging
 * Carries a message that outgrows a frame to the neighbours in pieces. IP's fragments would not do:
 * AODV takes all but the first of a broadcast for duplicates, and some messages bypass IP.
 *
 * @verbatim
   MARK (1) | message number (1) | first flag and the pieces still to come (2) | bytes
   @endverbatim
 */
class MessageSplitter
{
  public:
    /// What precedes the bytes of each piece.
    static constexpr uint32_t PIECE_HEADER_BYTES = 4;

    /// The first byte of a piece, with which no message may start.
    static constexpr uint8_t MARK = 0xF0;

    /// @return Whether @p frame is a piece, and no whole message.
    static bool IsPiece(const Packet& frame)
    {
        uint8_t first = 0;
        return frame.CopyData(&first, 1) == 1 && first == MARK;
    }

    /// @return Whether the frame with this @p start has a whole message, or the last piece of one.
    static bool IsLast(const PacketStart& start);

    /// @return The frames of at most @p room bytes for @p message: one, if it fits.
    std::vector<Ptr<Packet>> Split(const Bytes& message, uint32_t room);

    /// Take in @p frame from @p neighbour, whose frames come in order or not at all.
    /// @return The message that it completes; empty if there is none.
    Bytes Join(const Address& neighbour, const Packet& frame);

  private:
    /// A message with pieces missing.
    struct Partial
    {
        uint8_t number{0}; ///< Its sender's count
        uint16_t left{0};  ///< The pieces still to come
        Bytes bytes;       ///< What has come
    };

    uint8_t m_lastNumber{0};               ///< Of the latest message that was split
    std::map<Address, Partial> m_partials; ///< By neighbour
};

} // namespace ns3::charging

#endif // CHARGING_MESSAGE_SPLITTER_H
