#include "coordinator/options/switches.h"

#include "absl/strings/match.h"
#include "coordinator/options/ini_options.h"

namespace tileray {
namespace {

using Text = absl::string_view;

struct Switch {
  Text letters;
  Text turns_on;  // The option that its sign sets.
  Text takes;     // The option that the rest of it sets.
};

constexpr Switch kSwitches[] = {
    {"A", "Antialias", "Antialias_Threshold"},
    {"AC", "", "Antialias_Confidence"},
    {"AG", "", "Antialias_Gamma"},
    {"AM", "", "Sampling_Method"},
    {"B", "Buffer_Output", "Buffer_Size"},
    {"BM", "", "Bounding_Method"},
    {"BS", "", "Render_Block_Size"},
    {"C", "Continue_Trace", ""},
    {"CC", "Create_Continue_Trace_Log", ""},
    {"D", "Display", "Video_Mode"},
    {"EC", "", "End_Column"},
    {"EF", "", "Subset_End_Frame"},
    {"EP", "", "Preview_End_Size"},
    {"ER", "", "End_Row"},
    {"F", "Output_To_File", "Output_File_Type"},
    {"GA", "All_Console", "All_File"},
    {"GD", "Debug_Console", "Debug_File"},
    {"GF", "Fatal_Console", "Fatal_File"},
    {"GI", "", "Create_Ini"},
    {"GP", "Append_File", ""},
    {"GR", "Render_Console", "Render_File"},
    {"GS", "Statistic_Console", "Statistic_File"},
    {"GW", "Warning_Console", "Warning_File"},
    {"H", "", "Height"},
    {"HI", "", "Include_Header"},
    {"HN", "", "Histogram_Name"},
    {"HR", "High_Reproducibility", ""},
    {"HS", "", "Histogram_Grid_Size"},
    {"HT", "", "Histogram_Type"},
    {"I", "", "Input_File_Name"},
    {"J", "Jitter", "Jitter_Amount"},
    {"K", "", "Clock"},
    {"KC", "Cyclic_Animation", ""},
    {"KF", "", "Final_Clock"},
    {"KFF", "", "Final_Frame"},
    {"KFI", "", "Initial_Frame"},
    {"KI", "", "Initial_Clock"},
    {"KLA", "Clockless_Animation", ""},
    {"L", "", "Library_Path"},
    {"MB", "Bounding", "Bounding_Threshold"},
    {"MI", "", "Max_Image_Buffer_Memory"},
    {"MV", "", "Version"},
    {"O", "", "Output_File_Name"},
    {"P", "Pause_When_Done", ""},
    {"Q", "", "Quality"},
    {"R", "", "Antialias_Depth"},
    {"RF", "", "Radiosity_File_Name"},
    {"RFI", "Radiosity_From_File", ""},
    {"RFO", "Radiosity_To_File", ""},
    {"RP", "", "Render_Pattern"},
    {"RS", "", "Render_Block_Step"},
    {"RTR", "Real_Time_Raytracing", ""},
    {"RVP", "Radiosity_Vain_Pretrace", ""},
    {"SC", "", "Start_Column"},
    {"SF", "", "Subset_Start_Frame"},
    {"SP", "", "Preview_Start_Size"},
    {"SR", "", "Start_Row"},
    {"SS", "", "Stochastic_Seed"},
    {"STP", "", "Frame_Step"},
    {"SU", "Split_Unions", ""},
    {"TH", "Dither", "Dither_Method"},
    {"UA", "Output_Alpha", ""},
    {"UD", "Draw_Vistas", ""},
    {"UF", "Field_Render", ""},
    {"UL", "Light_Buffer", ""},
    {"UO", "Odd_Field", ""},
    {"UR", "Remove_Bounds", ""},
    {"UV", "Vista_Buffer", ""},
    {"V", "Verbose", ""},
    {"W", "", "Width"},
    {"WL", "", "Warning_Level"},
    {"WT", "", "Work_Threads"},
    {"X", "Test_Abort", "Test_Abort_Count"},
};

// The longest that fits, which in an alphabetical table is the last.
const Switch* FindSwitch(Text text) {
  text.remove_prefix(1);
  const Switch* found = nullptr;
  for (const Switch& candidate : kSwitches) {
    if (absl::StartsWithIgnoreCase(text, candidate.letters) &&
        (!candidate.takes.empty() || text.size() == candidate.letters.size())) {
      found = &candidate;
    }
  }
  return found;
}

}  // namespace

bool SwitchTakesPath(Text text) {
  const Switch* found = FindSwitch(text);
  return found != nullptr && ValueKindOf(found->takes) == ValueKind::kPath;
}

absl::Status ApplySwitch(Text text, RenderOptions& options, Source source) {
  const Switch* found = FindSwitch(text);
  const Text value =
      found == nullptr ? "" : Unquoted(text.substr(1 + found->letters.size()));
  if (found == nullptr || (found->letters == "D" && value.size() > 2)) {
    return absl::InvalidArgumentError("unknown switch");
  }
  absl::Status status;
  if (!found->turns_on.empty()) {
    status = SetIniOption(found->turns_on, text.front() == '+' ? "On" : "Off",
                          options);
    if (value.empty()) return status;
  }
  status.Update(SetIniOption(found->takes, value, options, source));
  if (found->letters == "F" && value.size() > 1) {
    Text depth = value.substr(1);
    if (absl::StartsWithIgnoreCase(depth, "g")) {
      status.Update(SetIniOption("Grayscale_Output", "On", options));
      depth.remove_prefix(1);
    }
    if (!depth.empty())
      status.Update(SetIniOption("Bits_Per_Color", depth, options));
  }
  return status;
}

Text Unquoted(Text text) {
  const bool quoted = text.size() >= 2 && text.front() == text.back() &&
                      (text.front() == '"' || text.front() == '\'');
  return quoted ? text.substr(1, text.size() - 2) : text;
}

}  // namespace tileray
