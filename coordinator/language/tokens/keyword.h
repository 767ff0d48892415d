// The kinds of token of the scene language.

#ifndef COORDINATOR_LANGUAGE_TOKENS_KEYWORD_H_
#define COORDINATOR_LANGUAGE_TOKENS_KEYWORD_H_

#include <cstdint>
#include <string>

// Every reserved word; kLookAt is spelled look_at. The spellings with "colour"
// and "grey" are read as those with "color" and "gray".
// clang-format off
#define TILERAY_RESERVED_WORDS \
  kAaLevel, kAaThreshold, kAbs, kAbsorption, kAccuracy, kAcos, kAcosh, \
  kAdaptive, kAdcBailout, kAgate, kAgateTurb, kAlbedo, kAll, \
  kAllIntersections, kAlpha, kAltitude, kAlwaysSample, kAmbient, \
  kAmbientLight, kAngle, kAnisotropy, kAoi, kAperture, kAppend, kArcAngle, \
  kAreaIllumination, kAreaLight, kArray, kAsc, kAscii, kAsin, kAsinh, \
  kAssumedGamma, kAtan, kAtan2, kAtanh, kAutostop, kAverage, kBSpline, \
  kBackground, kBezierSpline, kBicubicPatch, kBitwiseAnd, kBitwiseOr, \
  kBitwiseXor, kBlackHole, kBlob, kBlue, kBlurSamples, kBmp, kBokeh, \
  kBoundedBy, kBox, kBoxed, kBozo, kBreak, kBrick, kBrickSize, kBrightness, \
  kBrilliance, kBumpMap, kBumpSize, kBumps, kCamera, kCase, kCaustics, kCeil, \
  kCells, kCharset, kChecker, kChr, kCircular, kClippedBy, kClock, kClockOn, \
  kCollect, kColor, kColorMap, kComponent, kComposite, kConcat, kCone, \
  kConfidence, kConicSweep, kConserveEnergy, kContainedBy, kControl0, \
  kControl1, kCoords, kCos, kCosh, kCount, kCrackle, kCrand, kCube, kCubic, \
  kCubicSpline, kCubicWave, kCutawayTextures, kCylinder, kCylindrical, \
  kDatetime, kDebug, kDeclare, kDefault, kDefined, kDegrees, kDensity, \
  kDensityFile, kDensityMap, kDents, kDeprecated, kDf3, kDifference, kDiffuse, \
  kDimensionSize, kDimensions, kDirection, kDisc, kDispersion, \
  kDispersionSamples, kDistExp, kDistance, kDiv, kDoubleIlluminate, \
  kEccentricity, kElse, kElseif, kEmission, kEnd, kError, kErrorBound, \
  kEvaluate, kExp, kExpandThresholds, kExponent, kExr, kExterior, kExtinction, \
  kFaceIndices, kFacets, kFadeColor, kFadeDistance, kFadePower, kFalloff, \
  kFalloffAngle, kFalse, kFclose, kFileExists, kFilter, kFinish, kFisheye, \
  kFlatness, kFlip, kFloor, kFocalPoint, kFog, kFogAlt, kFogOffset, kFogType, \
  kFopen, kFor, kForm, kFrequency, kFresnel, kFunction, kGamma, kGather, kGif, \
  kGlobalLights, kGlobalSettings, kGradient, kGranite, kGray, kGrayThreshold, \
  kGreen, kHdr, kHeightField, kHexagon, kHfGray16, kHierarchy, kHollow, \
  kHypercomplex, kIf, kIfdef, kIff, kIfndef, kImageMap, kImagePattern, \
  kImportance, kInclude, kInside, kInsideVector, kInt, kInterior, \
  kInteriorTexture, kInternal, kInterpolate, kIntersection, kIntervals, \
  kInverse, kIor, kIrid, kIridWavelength, kIsosurface, kJitter, kJpeg, kJulia, \
  kJuliaFractal, kLambda, kLathe, kLeopard, kLightGroup, kLightSource, \
  kLinearSpline, kLinearSweep, kLn, kLoadFile, kLocation, kLog, kLookAt, \
  kLooksLike, kLowErrorFactor, kMacro, kMagnet, kMajorRadius, kMandel, \
  kMapType, kMarble, kMaterial, kMaterialMap, kMatrix, kMax, kMaxExtent, \
  kMaxGradient, kMaxIntersections, kMaxIteration, kMaxSample, kMaxTrace, \
  kMaxTraceLevel, kMaximumReuse, kMedia, kMediaAttenuation, kMediaInteraction, \
  kMerge, kMesh, kMesh2, kMeshCamera, kMetallic, kMethod, kMetric, kMin, \
  kMinExtent, kMinimumReuse, kMmPerUnit, kMod, kMortar, kNaturalSpline, \
  kNearestCount, kNo, kNoBumpScale, kNoImage, kNoRadiosity, kNoReflection, \
  kNoShadow, kNoiseGenerator, kNormal, kNormalIndices, kNormalMap, \
  kNormalVectors, kNow, kNumberOfSides, kNumberOfTiles, kNumberOfWaves, \
  kObject, kOctaves, kOff, kOffset, kOmega, kOmnimax, kOn, kOnce, kOnion, \
  kOpen, kOrient, kOrientation, kOrthographic, kOvus, kPanoramic, kParallel, \
  kParametric, kPassThrough, kPattern, kPavement, kPerspective, kPgm, kPhase, \
  kPhong, kPhongSize, kPhotons, kPiWord, kPigment, kPigmentMap, \
  kPigmentPattern, kPlanar, kPlane, kPng, kPointAt, kPoly, kPolyWave, \
  kPolygon, kPolynomial, kPot, kPow, kPpm, kPrecision, kPrecompute, \
  kPremultiplied, kPretraceEnd, kPretraceStart, kPrism, kProd, \
  kProjectedThrough, kPwr, kQuadraticSpline, kQuadric, kQuartic, kQuaternion, \
  kQuickColor, kQuilted, kRadial, kRadians, kRadiosity, kRadius, kRainbow, \
  kRampWave, kRand, kRange, kRatio, kRead, kReciprocal, kRecursionLimit, kRed, \
  kReflection, kReflectionExponent, kRefraction, kRender, kRepeat, kRgb, \
  kRgbf, kRgbft, kRgbt, kRight, kRipples, kRotate, kRoughness, kSamples, \
  kSaveFile, kScale, kScallopWave, kScattering, kSeed, kSelect, kShadowless, \
  kSin, kSineWave, kSinh, kSint16be, kSint16le, kSint32be, kSint32le, kSint8, \
  kSize, kSky, kSkySphere, kSlice, kSlope, kSlopeMap, kSmooth, \
  kSmoothTriangle, kSolid, kSor, kSpacing, kSpecular, kSphere, kSphereSweep, \
  kSpherical, kSpiral1, kSpiral2, kSpline, kSplitUnion, kSpotlight, kSpotted, \
  kSqr, kSqrt, kSquare, kSrgb, kSrgbf, kSrgbft, kSrgbt, kStatistics, kStr, \
  kStrcmp, kStrength, kStrlen, kStrlwr, kStrupr, kSturm, kSubstr, kSubsurface, \
  kSum, kSuperellipsoid, kSwitch, kSys, kT, kTan, kTanh, kTarget, kText, \
  kTexture, kTextureList, kTextureMap, kTga, kThickness, kThreshold, kTiff, \
  kTightness, kTile2, kTiles, kTiling, kTolerance, kToroidal, kTorus, kTrace, \
  kTransform, kTranslate, kTranslucency, kTransmit, kTriangle, kTriangleWave, \
  kTriangular, kTrue, kTtf, kTurbDepth, kTurbulence, kType, kU, kUSteps, \
  kUint16be, kUint16le, kUint8, kUltraWideAngle, kUndef, kUnion, kUp, \
  kUseAlpha, kUseColor, kUseIndex, kUtf8, kUvIndices, kUvMapping, kUvVectors, \
  kV, kVSteps, kVal, kVariance, kVaxisRotate, kVcross, kVdot, kVersion, \
  kVertexVectors, kVlength, kVnormalize, kVrotate, kVstr, kVturbulence, \
  kWarning, kWarp, kWaterLevel, kWaves, kWhile, kWidth, kWood, kWrinkles, \
  kWrite, kX, kXyz, kY, kYes, kZ

// The words that 3.8 adds to expressions and statements. Each has its meaning
// only while the scene has not declared it, so that older scenes may use it as a name.
#define TILERAY_UNRESERVED_WORDS \
  kBlendGamma, kBlendMode, kBt2020, kBt709, kDictionary, kGlobal, kLemon, \
  kLocal, kMixed, kOptional, kPolarity, kPotential, kTau, kUserDefined
// clang-format on

namespace tileray {

// Their order means nothing: keyword_sets.h says which belong together.
enum class Keyword : uint16_t {
  // The parser acts on these by itself, and Peek() never returns them.
  kName,
  kArrayId,
  kDictionaryId,
  kDeprecatedId,
  kMacroId,
  kDirective,
  kBadText,
  kEndOfBatch,
  kEndOfMacro,
  kEndOfBlock,
  kResume,

  // Declared names, by what they hold. These are also the kinds of Value.
  kUndefinedId,
  kFloatId,
  kVectorId,
  kColorId,
  kStringId,
  kSplineId,
  kFunctionId,
  kTransformId,
  kFileId,
  kWholeArrayId,       // An array with no subscript after it.
  kWholeDictionaryId,  // A dictionary with no key after it.
  // The language does not look inside these.
  kObjectId,
  kCameraId,
  kTextureId,
  kPigmentId,
  kNormalId,
  kFinishId,
  kInteriorId,
  kMaterialId,
  kMediaId,
  kDensityId,
  kColorMapId,
  kPigmentMapId,
  kNormalMapId,
  kSlopeMapId,
  kTextureMapId,
  kDensityMapId,
  kFogId,
  kRainbowId,
  kSkySphereId,

  kEndOfInput,
  kLeftBrace,
  kRightBrace,
  kLeftBracket,
  kRightBracket,
  kRightParen,
  kComma,
  kSemicolon,
  kColon,
  kQuestion,
  kAmpersand,
  kBar,
  kEqual,
  kNotEqual,
  kLessEqual,
  kGreaterEqual,
  kGreater,
  kDot,
  kStar,
  kSlash,
  kPlus,
  kMinus,
  kBang,
  kLess,
  kLeftParen,
  kNumberLiteral,
  kVectorLiteral,  // <...> round nothing but two to five plain numbers.
  kStringLiteral,

  TILERAY_RESERVED_WORDS,
  TILERAY_UNRESERVED_WORDS,

  kPastLastKeyword,
};

// For a few keywords on a hot path: the compiler folds the comparisons.
template <typename... Keywords>
[[gnu::always_inline]] constexpr bool IsAnyOf(Keyword keyword,
                                              Keywords... others) {
  return ((keyword == others) || ...);
}

// As it is written, such as "look_at" or "{"; else in words, such as "a
// texture".
std::string KeywordName(Keyword keyword);

}  // namespace tileray

#endif  // COORDINATOR_LANGUAGE_TOKENS_KEYWORD_H_
