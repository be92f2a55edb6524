// SPDX-License-Identifier: GPL-2.0-only

#include "charging-extension.h"

#include "charging-abort-guard.h"

#include "ns3/charging-behaviour.h"
#include "ns3/charging-build-info.h"
#include "ns3/charging-clean-file.h"
#include "ns3/charging-error.h"
#include "ns3/charging-hash.h"
#include "ns3/charging-layer.h"
#include "ns3/charging-membership.h"
#include "ns3/charging-protocol.h"
#include "ns3/charging-result.h"
#include "ns3/charging-signing-policy.h"
#include "ns3/charging-uplink.h"
#include "ns3/ipv4-routing-protocol.h"
#include "ns3/pay-per-forward.h"
#include "ns3/scp.h"
#include "ns3/sprite.h"

#include <algorithm>
#include <cctype>
#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <cxxabi.h>
#include <dlfcn.h>
#include <filesystem>
#include <fstream>
#include <memory>
#include <sstream>

namespace ns3::charging
{

namespace
{

std::string
ReadLibrary(const std::string& path)
{
    std::error_code error;
    if (!std::filesystem::is_regular_file(path, error))
    {
        throw ConfigError("cannot read " + path + ": " +
                          (error ? error.message() : "it is not a regular file"));
    }
    const std::ifstream file(path, std::ios::binary);
    if (!file)
    {
        throw ConfigError("cannot read " + path + ": " + std::strerror(errno));
    }
    NoteInput(path);
    std::ostringstream bytes;
    bytes << file.rdbuf();
    return bytes.str();
}

LoadedExtension
IdentifyLibrary(const std::string& path, const std::string& bytes)
{
    if (bytes.rfind("\177ELF", 0) != 0)
    {
        throw ConfigError(path + " is not a compiled library. This program does not compile; the "
                                 "command adhoc-charging (./run) does, or see \"Extending the "
                                 "module\" in the manual");
    }
    const std::string mark = "# compiled from: ";
    const std::string end = bytes.substr(bytes.rfind('\0') + 1);
    const size_t space = end.find(' ', mark.size());
    if (end.rfind(mark, 0) != 0 || space == std::string::npos)
    {
        return {path, Fingerprint(bytes)};
    }
    return {end.substr(space + 1), end.substr(mark.size(), space - mark.size())};
}

std::string
ExplainLoadFailure(const std::string& message)
{
    const std::string mark = "undefined symbol: ";
    const size_t start = message.find(mark);
    if (start == std::string::npos)
    {
        return message;
    }
    const std::string symbol = message.substr(start + mark.size());
    const std::unique_ptr<char, void (*)(void*)> readable(
        abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr),
        std::free);
    return "it uses " + (readable ? readable.get() : symbol) +
           ", which neither it nor the scenario defines";
}

void
OpenLibrary(const std::string& path, const std::string& name)
{
    const AbortAsMistake guard("ns-3 refuses a class in " + name +
                               "; each TypeId and each of its attributes needs a name of its own, "
                               "and an attribute's name has no spaces");
    // Given a bare name, dlopen would search the system's folders.
    void* library = dlopen(std::filesystem::absolute(path).c_str(), RTLD_NOW);
    if (!library)
    {
        throw ConfigError("cannot load " + name + ": " + ExplainLoadFailure(dlerror()));
    }
    if (dlsym(library, "main"))
    {
        throw ConfigError(name + " has a main function, but an extension has only classes; remove "
                                 "it, or run the file as a program with sweep --program");
    }
}

/// Results record a protocol's or policy's attributes by their bare names, among all settings.
void
RefuseHiddenSettings(TypeId type, const std::string& name, std::set<std::string> taken)
{
    const auto take = [&taken](TypeId owner) {
        for (size_t i = 0; i < owner.GetAttributeN(); ++i)
        {
            taken.insert(ToSnakeCase(owner.GetAttribute(i).name));
        }
    };
    const bool isProtocol = type.IsChildOf(Protocol::GetTypeId());
    if (isProtocol) // It takes the place of a built-in one, and may have prices of the same names.
    {
        for (const TypeId& replaced :
             {Scp::GetTypeId(), Sprite::GetTypeId(), PayPerForward::GetTypeId()})
        {
            for (size_t i = 0; i < replaced.GetAttributeN(); ++i)
            {
                taken.erase(ToSnakeCase(replaced.GetAttribute(i).name));
            }
        }
    }
    taken.insert({"scenario", "seed", "signature_bytes", "certificate_bytes", "varied"});
    for (const TypeId& part : {Protocol::GetTypeId(),
                               Cpu::GetTypeId(),
                               Layer::GetTypeId(),
                               Membership::GetTypeId(),
                               Uplink::GetTypeId()})
    {
        take(part);
    }
    for (uint16_t i = 0; i < TypeId::GetRegisteredN(); ++i)
    {
        const TypeId partner = TypeId::GetRegistered(i);
        if (partner.IsChildOf(isProtocol ? SigningPolicy::GetTypeId() : Protocol::GetTypeId()))
        {
            take(partner);
        }
    }
    for (size_t i = 0; i < type.GetAttributeN(); ++i)
    {
        const std::string attribute = type.GetAttribute(i).name;
        if (taken.count(ToSnakeCase(attribute)) > 0)
        {
            throw ConfigError(name + ": results would record " + type.GetName() + "::" + attribute +
                              " as " + ToSnakeCase(attribute) +
                              ", which is another setting; rename the attribute");
        }
    }
}

void
CheckNewType(TypeId type, const std::string& name, const std::set<std::string>& settings)
{
    const std::string typeName = type.GetName();
    if (TypeId::LookupByName(typeName) != type) // An ns-3 without assertions lets that pass.
    {
        throw ConfigError(name + ": there is already a TypeId " + typeName + "; rename yours");
    }
    const bool isRecorded =
        type.IsChildOf(Protocol::GetTypeId()) || type.IsChildOf(SigningPolicy::GetTypeId());
    if ((isRecorded || type.IsChildOf(Behaviour::GetTypeId()) ||
         type.IsChildOf(Ipv4RoutingProtocol::GetTypeId())) &&
        std::none_of(typeName.begin(), typeName.end(), [](unsigned char c) {
            return std::isupper(c);
        }))
    { // A built-in class of that short name would run in its place.
        throw ConfigError(name + ": the TypeId " + typeName +
                          " needs a capital letter, since names without one are the module's");
    }
    if (isRecorded)
    {
        RefuseHiddenSettings(type, name, settings);
    }
}

} // namespace

LoadedExtension
LoadExtension(const std::string& path, const std::set<std::string>& settings)
{
    const std::string bytes = ReadLibrary(path);
    LoadedExtension extension = IdentifyLibrary(path, bytes);
    // Code that was compiled with other headers would call the wrong hooks, or misread members.
    if (bytes.find(GetSourceDigest()) == std::string::npos)
    {
        throw ConfigError(extension.name + " was not compiled for this build of the module; "
                                           "compile it again, with utils/extension-stamp.cc");
    }
    const uint16_t known = TypeId::GetRegisteredN();
    OpenLibrary(path, extension.name);
    const uint16_t all = TypeId::GetRegisteredN();
    if (all == known)
    {
        throw ConfigError(extension.name + " registers no class; give each a GetTypeId of its own, "
                                           "and name it in NS_OBJECT_ENSURE_REGISTERED");
    }
    for (uint16_t i = known; i < all; ++i)
    {
        CheckNewType(TypeId::GetRegistered(i), extension.name, settings);
    }
    return extension;
}

} // namespace ns3::charging
