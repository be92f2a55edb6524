-- SPDX-License-Identifier: GPL-2.0-only
-- Shows the headers of adhoc-charging in Wireshark. The formats are in the manual.
--
--     wireshark -X lua_script:adhoc-charging.lua capture.pcap

local charging = Proto("charging", "Ad hoc charging")
local routing = Proto("srcroute", "Ad hoc source routing")

local DATA, CONTROL, PROBE, SERVICE = 1, 2, 3, 4
local SPRITE, SCP, SALEM, NUGLETS, PAY_PER_FORWARD = 1, 2, 4, 5, 6
local HAS_PROOF, HAS_ENTRY, HAS_EXIT, HAS_ENDS = 0x80, 0x40, 0x20, 0x10
local CHARGING_IP_PROTOCOL, ROUTING_IP_PROTOCOL, REQUEST_ETHERTYPE = 253, 254, 0x88b5

local KINDS = { [DATA] = "Data", [CONTROL] = "Control", [PROBE] = "Probe", [SERVICE] = "Service" }
local PROTOCOLS = {
  [SPRITE] = "Sprite", [SCP] = "SCP", [SALEM] = "Salem", [NUGLETS] = "Nuglets",
  [PAY_PER_FORWARD] = "Pay-per-forward",
}
local CONTROLS = {
  [SPRITE] = { "Bare receipt" }, [SCP] = { "Confirmation", "Acknowledgement" },
  [PAY_PER_FORWARD] = { "Invoice" },
}
local SERVICES = {
  "Upload", "Upload acknowledgement", "Certificate", "Certificate request", "Renewal request",
  "Request for stubs", "Stubs",
}
local ROUTING_TYPES = { "Data", "Request", "Reply", "Error" }

local fields = {}
local function declare(proto, prefix, list)
  local own = {}
  for _, entry in ipairs(list) do
    local name, kind, title, names, mask = entry[1], entry[2], entry[3], entry[4], entry[5]
    local filter = prefix .. "." .. name
    fields[filter] = kind:find("int") and ProtoField[kind](filter, title, base.DEC, names, mask)
      or ProtoField[kind](filter, title)
    table.insert(own, fields[filter])
  end
  proto.fields = own
end

declare(charging, "charging", {
  { "kind", "uint8", "Kind", KINDS, 0x0f },
  { "protocol", "uint8", "Protocol", PROTOCOLS },
  { "content", "uint8", "Content" },
  { "sequence", "uint32", "Sequence number" },
  { "signature", "bytes", "Signature" },
  { "proof", "bytes", "Proof" },
  { "gateway", "ipv4", "Gateway" },
  { "outsider", "ipv4", "Outsider" },
  { "covers", "uint16", "Packets covered" },
  { "chain", "bytes", "Chain value" },
  { "relay", "ipv4", "Relay" },
  { "seal", "bytes", "Seal" },
  { "previous", "ipv4", "Previous node" },
  { "credits", "int64", "Purse or price (millionths of a credit)" },
  { "initiator", "ipv4", "Initiator" },
  { "bytes", "uint16", "Bytes of payload" },
  { "sender", "ipv4", "Sender" },
  { "destination", "ipv4", "Destination" },
  { "number", "uint32", "Confirmation number" },
  { "run.first", "uint32", "First sequence number" },
  { "run.packets", "uint16", "Packets" },
  { "run.bytes", "uint16", "Bytes each" },
  { "aggregate", "bytes", "XOR of chain values" },
  { "is_signed", "uint8", "Is signed" },
  { "authenticator", "bytes", "Authenticator" },
  { "report", "bytes", "Report" },
  { "digest", "bytes", "Digest of the segment" },
  { "seen", "uint16", "Packets seen" },
  { "funds", "int64", "Funds (millionths of a credit)" },
  { "subject", "ipv4", "Subject" },
  { "expiry", "uint64", "Expiry (ms)" },
  { "key", "bytes", "Public key" },
  { "padding", "bytes", "Padding" },
  { "held", "uint32", "Held packet" },
})
declare(routing, "srcroute", {
  { "type", "uint8", "Type", ROUTING_TYPES, 0xbf },
  { "hop", "uint8", "Next hop's index" },
  { "protocol", "uint8", "Inner protocol" },
  { "fragment", "uint16", "Inner fragment flag and offset" },
  { "number", "uint16", "Request number" },
  { "target", "ipv4", "Target" },
  { "lost", "ipv4", "Lost neighbour" },
  { "node", "ipv4", "Node" },
  { "cost", "int64", "Cost (millionths of a credit a byte, or of a transmission)" },
})

local malformed = ProtoExpert.new("charging.malformed", "Ends within a header",
  expert.group.MALFORMED, expert.severity.ERROR)
charging.experts = { malformed }

-- Reads fields one after another into a tree. Reading past the end raises an error.
local Reader = {}
Reader.__index = Reader

function Reader.new(bytes, tree, prefix)
  return setmetatable({ bytes = bytes, tree = tree, prefix = prefix, at = 0 }, Reader)
end

function Reader:take(size)
  self.at = self.at + size
  return self.bytes(self.at - size, size)
end

function Reader:field(name, size)
  local range = self:take(size)
  return range, self.tree:add(fields[self.prefix .. "." .. name], range)
end

function Reader:number(name, size)
  return self:field(name, size):uint()
end

function Reader:block(name)
  local size = self:take(2):uint()
  if size > 0 then
    return self:field(name, size)
  end
end

function Reader:addresses(name)
  for _ = 1, self:take(1):uint() do
    self:field(name, 4)
  end
end

function Reader:has_more()
  return self.at < self.bytes:len()
end

local function read_common(reader)
  local first = reader:number("kind", 1)
  local header = { kind = first % HAS_ENDS, protocol = reader:number("protocol", 1) }
  header.content = reader:number("content", 1)
  header.sequence = reader:number("sequence", 4)
  header.is_signed = reader:block(header.kind == SERVICE and "authenticator" or "signature") ~= nil
  if first >= HAS_PROOF then
    reader:block("proof")
  end
  for _, flag in ipairs({ HAS_ENTRY, HAS_EXIT }) do
    if first % (2 * flag) >= flag then
      reader:field("gateway", 4)
      reader:field("outsider", 4)
    end
  end
  if first % (2 * HAS_ENDS) >= HAS_ENDS then
    reader:field("sender", 4)
    reader:field("destination", 4)
  end
  return header
end

local function read_sprite_path(reader)
  reader:field("covers", 2)
  reader:addresses("relay")
end

local function read_receipt(reader)
  reader:field("sender", 4)
  reader:field("destination", 4)
  read_common(reader)
  reader:field("digest", 32)
  read_sprite_path(reader)
  reader:field("seen", 2)
end

local function read_reference(reader)
  reader:field("sender", 4)
  reader:field("destination", 4)
  reader:addresses("relay")
  reader:field("number", 4)
end

local function read_confirmation(reader)
  read_reference(reader)
  for _ = 1, reader:take(2):uint() do
    reader:field("run.first", 4)
    reader:field("run.packets", 2)
    reader:field("run.bytes", 2)
  end
  reader:field("aggregate", 16)
  reader:field("is_signed", 1)
  reader:block("authenticator")
end

local function read_held(reader)
  reader:field("sender", 4)
  reader:field("destination", 4)
  for _ = 1, reader:take(1):uint() do
    reader:field("held", 4)
  end
end

local function read_chain(reader)
  reader:field("chain", 16)
  reader:addresses("relay")
end

local function read_arrival(reader)
  reader:field("sender", 4)
  reader:field("destination", 4)
  reader:field("initiator", 4)
  reader:field("sequence", 4)
  reader:field("bytes", 2)
  read_chain(reader)
end

local function read_hop(reader)
  reader:field("previous", 4)
  reader:field("credits", 8)
  reader:field("seal", 16)
end

local DATA_READERS = {
  [SPRITE] = read_sprite_path,
  [SCP] = read_chain,
  [SALEM] = function(reader)
    read_chain(reader)
    reader:field("seal", 16)
  end,
  [NUGLETS] = read_hop,
  [PAY_PER_FORWARD] = read_hop,
}
local CONTROL_READERS = {
  [SPRITE] = { read_receipt }, [SCP] = { read_confirmation, read_reference },
  [PAY_PER_FORWARD] = { function() end },
}
local REPORT_READERS = { [SPRITE] = read_receipt, [SCP] = read_confirmation, [SALEM] = read_arrival }
local SERVICE_READERS = {
  function(reader, protocol)
    while reader:has_more() do
      local report, item = reader:block("report")
      if report and REPORT_READERS[protocol] then
        REPORT_READERS[protocol](Reader.new(report:tvb(), item, "charging"))
      end
    end
  end,
  function(reader)
    reader:field("funds", 8)
  end,
  function(reader)
    reader:field("subject", 4)
    reader:field("expiry", 8)
    reader:block("key")
    reader:block("padding")
    reader:block("signature")
  end,
  [6] = read_held,
  [7] = function(reader, protocol)
    read_held(reader)
    while DATA_READERS[protocol] and reader:has_more() do
      read_common(reader)
      DATA_READERS[protocol](reader)
      reader:field("digest", 32)
    end
  end,
}

-- Returns a summary, and the IP protocol of what is left if that is a segment.
local function read_charging(reader)
  local header = read_common(reader)
  local protocol = header.protocol
  local name = PROTOCOLS[protocol] or "Protocol " .. protocol
  if header.kind == DATA then
    local read = DATA_READERS[protocol]
    if read then
      read(reader)
    end
    local summary = name .. " data " .. header.sequence .. (header.is_signed and ", signed" or "")
    return summary, read and header.content
  elseif header.kind == CONTROL and CONTROLS[protocol] and CONTROLS[protocol][header.content] then
    CONTROL_READERS[protocol][header.content](reader)
    return name .. " " .. CONTROLS[protocol][header.content]:lower()
  elseif header.kind == SERVICE and SERVICES[header.content] then
    if SERVICE_READERS[header.content] then
      SERVICE_READERS[header.content](reader, protocol)
    end
    return SERVICES[header.content]
  end
  return KINDS[header.kind] or "Unknown kind"
end

local PIECE, HAS_COST = 0xF0, 0x40

local function read_routing(reader)
  local number = reader:number("type", 1)
  if number == PIECE then
    return "Piece of a signed routing message"
  end
  local kind = ROUTING_TYPES[number % HAS_COST]
  local inner
  if kind == "Request" then
    reader:field("number", 2)
    reader:field("target", 4)
  else
    reader:field("hop", 1)
  end
  if kind == "Data" then
    inner = reader:number("protocol", 1)
    if reader:number("fragment", 2) ~= 0 then
      kind, inner = "Fragment", nil -- Wireshark joins only the fragments that IP itself marks.
    end
  elseif kind == "Error" then
    reader:field("lost", 4)
  end
  reader:addresses("node")
  if number >= HAS_COST then
    reader:field("cost", 8)
  end
  return "Source routing " .. (kind or "of unknown type"):lower(), inner
end

local ip_protocols = DissectorTable.get("ip.proto")

local function make_dissector(proto, prefix, read)
  return function(bytes, packet, root)
    local tree = root:add(proto, bytes())
    local reader = Reader.new(bytes, tree, prefix)
    local is_whole, summary, inner = pcall(read, reader)
    packet.cols.protocol = proto.name
    if not is_whole then
      tree:add_proto_expert_info(malformed)
      return
    end
    tree:set_len(reader.at)
    tree:append_text(": " .. summary)
    packet.cols.info = summary
    if inner and reader:has_more() then
      ip_protocols:try(inner, bytes(reader.at):tvb(), packet, root)
      if proto == charging then
        packet.cols.info:prepend(summary .. ": ")
      end
    end
  end
end

charging.dissector = make_dissector(charging, "charging", read_charging)
routing.dissector = make_dissector(routing, "srcroute", read_routing)
ip_protocols:add(CHARGING_IP_PROTOCOL, charging)
ip_protocols:add(ROUTING_IP_PROTOCOL, routing)
DissectorTable.get("ethertype"):add(REQUEST_ETHERTYPE, routing)
