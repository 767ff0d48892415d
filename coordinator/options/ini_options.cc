#include "coordinator/options/ini_options.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <filesystem>
#include <string>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"

namespace tileray {
namespace {

using Text = absl::string_view;

bool IsOneOf(Text text, Text words) {
  for (const Text word : absl::StrSplit(words, ' ')) {
    if (absl::EqualsIgnoreCase(text, word)) return true;
  }
  return false;
}

// The text of a value, read as its option needs it. Keeps the first complaint.
class IniValue {
 public:
  explicit IniValue(Text text, Source source = Source::kUser)
      : text_(text), source_(source) {}

  Text text() const { return text_; }
  Source source() const { return source_; }
  std::string String() const { return std::string(text_); }
  bool IsOn() {
    is_unclear_ = !SaysOn() && !SaysOff();
    return SaysOn();
  }
  bool is_unclear() const { return is_unclear_; }

  double Number() {
    double number = 0;
    if (absl::SimpleAtod(text_, &number) && std::isfinite(number)) {
      return number;
    }
    Expected("a number, with a point for any decimals");
    return 0;
  }
  double Clamped(double least, double most) {
    return std::clamp(Number(), least, most);
  }
  // Some programs write whole numbers with fractions, which are dropped.
  int Integer(int least = -1'000'000'000, int most = 1'000'000'000) {
    const double number = std::trunc(Number());
    if (number >= least && number <= most) return static_cast<int>(number);
    Expected(absl::StrCat("a number from ", least, " to ", most));
    return least;
  }
  // A side of the picture, with a note that it was given.
  int Pixels(bool& is_given) {
    is_given = true;
    return Integer(1, kMaxPictureSide);
  }
  GammaCurve Gamma() {
    if (IsOneOf(text_, "srgb")) return GammaCurve::Srgb();
    if (IsOneOf(text_, "bt709")) return {GammaCurve::Kind::kBt709};
    if (IsOneOf(text_, "bt2020")) return {GammaCurve::Kind::kBt2020};
    const double exponent = Number();
    if (exponent < 0.01 || exponent > 100)
      Expected("sRGB, BT709, BT2020 or a gamma like 2.2");
    return GammaCurve::Power(exponent);
  }
  // A name, or else on for `usual_name` and off for none.
  std::string FileOrSwitch(const std::string& usual_name) const {
    if (SaysOn()) return usual_name;
    return SaysOff() ? "" : String();
  }
  // A default name is not trusted, since a downloaded folder may hold a link of
  // that name.
  Source SourceOfFile() const { return SaysOn() ? Source::kIniFile : source_; }
  // The text, with a note of who gave it.
  std::string Name(Source& source) const {
    source = source_;
    return String();
  }

  void Expected(Text what) { Refuse(absl::StrCat("expected ", what)); }
  void Refuse(Text why) { status_.Update(absl::InvalidArgumentError(why)); }
  const absl::Status& status() const { return status_; }

 private:
  bool SaysOn() const { return IsOneOf(text_, "true yes on 1"); }
  bool SaysOff() const { return IsOneOf(text_, "false no off 0"); }

  Text text_;
  bool is_unclear_ = false;
  Source source_;
  absl::Status status_;
};

void Declare(IniValue& value, RenderOptions& options) {
  const std::pair<Text, Text> parts =
      absl::StrSplit(value.text(), absl::MaxSplits('=', 1));
  const Text name = absl::StripAsciiWhitespace(parts.first);
  const bool is_name = !name.empty() && !absl::ascii_isdigit(name.front()) &&
                       std::ranges::all_of(name, [](char c) {
                         return absl::ascii_isalnum(c) || c == '_';
                       });
  IniValue number(parts.second);
  double rounded = number.Number();
  if (!is_name || !number.status().ok()) return value.Expected("NAME=NUMBER");
  // POV-Ray passes the value to the scene as text of six digits.
  if (absl::SimpleAtod(absl::StrFormat("%g", rounded), &rounded)) {
    options.parse.declarations.emplace_back(name, rounded);
  }
}

// Only the first letter counts, as in "N8" or "Targa".
void SetFileType(IniValue& value, RenderOptions& options) {
  const std::optional<FileType> type = FileTypeOfLetter(value.String()[0]);
  if (!type) return value.Expected("one of the file types B C E H J N P S T");
  options.format.type = *type;
}

void SetOutputName(IniValue& value, RenderOptions& options) {
  options.output = value.Name(options.sources.output);
  if (options.output == "stdout") options.output = kStandardOutput;
}

void SetDitherMethod(IniValue& value, RenderOptions& options) {
  // In the order of Dither.
  constexpr std::array kNames = {"B2",  "B3", "B4", "D1", "D2", "FS", "BN",
                                 "BNX", "AT", "BK", "JN", "S2", "S3", "ST"};
  const auto found = std::ranges::find_if(
      kNames, [&](Text name) { return IsOneOf(value.text(), name); });
  if (found == kNames.end())
    return value.Expected(absl::StrCat("one of ", absl::StrJoin(kNames, " ")));
  options.has_dither_method = true;
  options.format.dither = static_cast<Dither>(found - kNames.begin());
}

void SetCompression(IniValue& value, RenderOptions& options) {
  const int quality = static_cast<int>(value.Clamped(0, 100));
  options.compression = quality;
  options.format.jpeg_quality =
      quality < 2 ? PictureFormat().jpeg_quality : quality;
}

void SetFileGamma(IniValue& value, RenderOptions& options) {
  options.settings.file_gamma = value.Gamma();
  options.has_file_gamma = true;
}

void SetCreateIni(IniValue& value, RenderOptions& options) {
  options.create_ini =
      value.FileOrSwitch(std::filesystem::path(options.parse.scene_path)
                             .filename()
                             .replace_extension(".ini"));
  options.sources.create_ini = value.SourceOfFile();
}

void AddLibraryPath(IniValue& value, RenderOptions& options) {
  if (value.text().empty()) return;
  options.parse.library_paths.push_back(value.String());
  if (value.source() == Source::kUser) {
    options.parse.rights.readable_folders.push_back(value.String());
  }
}

template <Stream kStream>
void SetConsole(IniValue& value, RenderOptions& options) {
  options.streams[kStream].console = value.IsOn();
  if (kStream != Stream::kAll) return;
  for (auto& target : options.streams.targets) target.console = value.IsOn();
}

template <Stream kStream>
void SetStreamFile(IniValue& value, RenderOptions& options) {
  StreamOptions::Target& target = options.streams[kStream];
  target.file =
      value.FileOrSwitch(kUsualStreamFiles[static_cast<size_t>(kStream)]);
  target.source = value.SourceOfFile();
}

// Such a command may make the scene, so the picture cannot be trusted without.
void RefuseCommandBefore(IniValue& value, RenderOptions&) {
  if (value.text().empty()) return;
  value.Refuse(
      "shell-out commands are refused; run it yourself, and remove the option");
}

void RefuseCommandAfter(IniValue& value, RenderOptions& options) {
  if (value.text().empty()) return;
  options.warnings.push_back(absl::StrCat(
      "shell-out commands are refused; this will not be run: ", value.text()));
}

void RefuseIfOn(IniValue& value, RenderOptions&) {
  if (value.IsOn()) value.Refuse("this experimental mode is not supported");
}

void IgnoreNumber(IniValue& value, RenderOptions&) { value.Number(); }
void Ignore(IniValue&, RenderOptions&) {}

struct IniOption {
  Text names;
  void (*set)(IniValue&, RenderOptions&);
  ValueKind kind = ValueKind::kWord;
};

#define TILERAY_SET(member, expression) \
  [](IniValue& value, RenderOptions& options) { options.member = (expression); }

constexpr ValueKind kPath = ValueKind::kPath;

constexpr IniOption kIniOptions[] = {
    {"Width", TILERAY_SET(settings.width, value.Pixels(options.has_width))},
    {"Height", TILERAY_SET(settings.height, value.Pixels(options.has_height))},
    {"Quality", TILERAY_SET(settings.quality, value.Clamped(0, 9))},
    {"Start_Column", TILERAY_SET(columns.start, value.Number())},
    {"End_Column", TILERAY_SET(columns.end, value.Number())},
    {"Start_Row", TILERAY_SET(rows.start, value.Number())},
    {"End_Row", TILERAY_SET(rows.end, value.Number())},
    {"Work_Threads", TILERAY_SET(threads, value.Clamped(1, 512))},

    {"Input_File_Name",
     TILERAY_SET(parse.scene_path, value.Name(options.sources.scene)), kPath},
    {"Include_Header",
     TILERAY_SET(parse.include_header, value.Name(options.sources.header)),
     kPath},
    {"Library_Path", AddLibraryPath, kPath},
    {"Version", TILERAY_SET(parse.version, value.Number())},
    {"Declare", Declare, kPath},

    {"Antialias", TILERAY_SET(antialias, value.IsOn())},
    {"Sampling_Method",
     TILERAY_SET(settings.antialiasing,
                 static_cast<Antialiasing>(value.Clamped(1, 3)))},
    {"Antialias_Threshold",
     TILERAY_SET(settings.antialias_threshold, value.Clamped(0, 1))},
    {"Antialias_Depth", TILERAY_SET(settings.antialias_depth,
                                    value.Clamped(1, kMaxAntialiasDepth))},
    {"Antialias_Gamma",
     TILERAY_SET(settings.antialias_gamma, value.Clamped(0.01, 100))},
    {"Antialias_Confidence",
     TILERAY_SET(settings.antialias_confidence, value.Clamped(0, 1))},
    {"Stochastic_Seed", TILERAY_SET(settings.stochastic_seed,
                                    value.Integer(INT32_MIN, INT32_MAX))},
    {"Jitter", TILERAY_SET(jitter, value.IsOn())},
    {"Jitter_Amount", TILERAY_SET(settings.jitter, value.Clamped(0, 1))},

    {"Clock", TILERAY_SET(animation.clock, value.Number())},
    {"Initial_Frame", TILERAY_SET(animation.initial_frame, value.Integer())},
    {"Final_Frame", TILERAY_SET(animation.final_frame, value.Integer())},
    {"Initial_Clock", TILERAY_SET(animation.initial_clock, value.Number())},
    {"Final_Clock", TILERAY_SET(animation.final_clock, value.Number())},
    {"Subset_Start_Frame",
     TILERAY_SET(animation.subset.back().start, value.Clamped(-1e9, 1e9))},
    {"Subset_End_Frame",
     TILERAY_SET(animation.subset.back().end, value.Clamped(-1e9, 1e9))},
    {"Frame_Step", TILERAY_SET(animation.step, value.Integer(1))},
    {"Cyclic_Animation", TILERAY_SET(animation.cyclic, value.IsOn())},

    {"Output_To_File", TILERAY_SET(write_picture, value.IsOn())},
    {"Output_File_Name", SetOutputName, kPath},
    {"Output_File_Type", SetFileType},
    {"Output_Alpha", TILERAY_SET(format.alpha, value.IsOn())},
    {"Bits_Per_Color Bits_Per_Colour",
     TILERAY_SET(format.bits, value.Integer())},
    {"Grayscale_Output Greyscale_Output",
     TILERAY_SET(format.grey, value.IsOn())},
    {"Dither", TILERAY_SET(format.dithered, value.IsOn())},
    {"Dither_Method", SetDitherMethod},
    {"Compression", SetCompression},
    {"File_Gamma", SetFileGamma},
    {"Display_Gamma", TILERAY_SET(format.display_gamma, value.Gamma())},
    {"Create_Ini", SetCreateIni, kPath},

    {"Radiosity_File_Name",
     TILERAY_SET(radiosity_cache.file, value.Name(options.sources.radiosity)),
     kPath},
    {"Radiosity_From_File", TILERAY_SET(radiosity_cache.load, value.IsOn())},
    {"Radiosity_To_File", TILERAY_SET(radiosity_cache.save, value.IsOn())},

    {"Verbose", TILERAY_SET(streams.verbose, value.IsOn())},
    {"Append_File", TILERAY_SET(streams.append, value.IsOn())},
    {"Warning_Level",
     TILERAY_SET(streams[Stream::kWarning].console, value.Integer() > 0)},
    {"All_Console", SetConsole<Stream::kAll>},
    {"Debug_Console", SetConsole<Stream::kDebug>},
    {"Fatal_Console", SetConsole<Stream::kFatal>},
    {"Render_Console", SetConsole<Stream::kRender>},
    {"Statistic_Console", SetConsole<Stream::kStatistic>},
    {"Warning_Console", SetConsole<Stream::kWarning>},
    {"All_File", SetStreamFile<Stream::kAll>, kPath},
    {"Debug_File", SetStreamFile<Stream::kDebug>, kPath},
    {"Fatal_File", SetStreamFile<Stream::kFatal>, kPath},
    {"Render_File", SetStreamFile<Stream::kRender>, kPath},
    {"Statistic_File", SetStreamFile<Stream::kStatistic>, kPath},
    {"Warning_File", SetStreamFile<Stream::kWarning>, kPath},

    {"Pre_Scene_Command Pre_Frame_Command", RefuseCommandBefore,
     ValueKind::kCommand},
    {"Post_Scene_Command Post_Frame_Command User_Abort_Command "
     "Fatal_Error_Command",
     RefuseCommandAfter, ValueKind::kCommand},
    {"Real_Time_Raytracing Clockless_Animation", RefuseIfOn},

    // These tune POV-Ray's insides or its window, or do nothing in 3.7 either.
    {"Bounding_Method Bounding_Threshold BSP_BaseAccessCost "
     "BSP_ChildAccessCost BSP_ISectCost BSP_MaxDepth BSP_MissChance "
     "Buffer_Size Max_Image_Buffer_Memory Preview_Start_Size Preview_End_Size "
     "Render_Block_Size Render_Block_Step Render_Pattern Test_Abort_Count",
     IgnoreNumber},
    {"Bounding Buffer_Output Continue_Trace Create_Histogram Display "
     "Create_Continue_Trace_Log Draw_Vistas Field_Render High_Reproducibility "
     "Histogram_Grid_Size "
     "Histogram_Name Histogram_Type Light_Buffer Odd_Field Palette "
     "Pause_When_Done Radiosity_Vain_Pretrace Remove_Bounds Split_Unions "
     "Test_Abort Video_Mode Vista_Buffer Pre_Scene_Return Pre_Frame_Return "
     "Post_Scene_Return Post_Frame_Return User_Abort_Return Fatal_Error_Return",
     Ignore},
};

#undef TILERAY_SET

const IniOption* FindOption(Text name) {
  for (const IniOption& option : kIniOptions) {
    if (IsOneOf(name, option.names)) return &option;
  }
  return nullptr;
}

}  // namespace

bool IsIniOption(Text name) { return FindOption(name) != nullptr; }

ValueKind ValueKindOf(Text name) {
  const IniOption* option = FindOption(name);
  return option == nullptr ? ValueKind::kWord : option->kind;
}

absl::Status SetIniOption(Text name, Text text, RenderOptions& options,
                          Source source) {
  const IniOption* option = FindOption(name);
  if (option == nullptr) return absl::InvalidArgumentError("unknown option");
  IniValue value(text, source);
  option->set(value, options);
  if (value.is_unclear()) {
    options.warnings.push_back(absl::StrCat(
        name, "=", text, " is neither on nor off, and so counts as off"));
  }
  const bool quoted =
      option->kind != ValueKind::kWord && option->set != Declare;
  const Text quote = quoted ? "\"" : "";
  absl::StrAppend(&options.as_ini, name, "=", quote, text, quote, "\n");
  return value.status();
}

}  // namespace tileray
