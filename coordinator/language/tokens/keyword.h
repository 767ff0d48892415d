// The kinds of token of the scene language.

#ifndef COORDINATOR_LANGUAGE_TOKENS_KEYWORD_H_
#define COORDINATOR_LANGUAGE_TOKENS_KEYWORD_H_

#include <cstdint>
#include <string>

// Every reserved word; kLookAt is spelled look_at. The words that begin a
// float, a vector, a colour and a string come first, in that order. The
// spellings with "colour" are read as those with "color".
// clang-format off
#define TILERAY_RESERVED_WORDS \
  kAbs, kAcos, kAcosh, kAsin, kAsinh, kAtan, kAtanh, kCeil, kCos, kCosh, \
  kDegrees, kExp, kFloor, kInt, kLn, kLog, kRadians, kSin, kSinh, kSqrt, kTan, \
  kTanh, kAsc, kAtan2, kBitwiseAnd, kBitwiseOr, kBitwiseXor, kClock, kClockOn, \
  kDefined, kDimensionSize, kDimensions, kDiv, kFalse, kFileExists, kInside, \
  kMax, kMin, kMod, kNo, kNow, kOff, kOn, kPiWord, kPow, kRand, kSeed, kSelect, \
  kStrcmp, kStrlen, kTrue, kVal, kVdot, kVersion, kVlength, kYes, kMaxExtent, \
  kMinExtent, kT, kTrace, kU, kV, kVaxisRotate, kVcross, kVnormalize, \
  kVrotate, kVturbulence, kX, kY, kZ, kAlpha, kBlue, kColor, kFilter, kGreen, \
  kRed, kRgb, kRgbf, kRgbft, kRgbt, kSrgb, kSrgbf, kSrgbft, kSrgbt, kTransmit, \
  kChr, kConcat, kDatetime, kStr, kStrlwr, kStrupr, kSubstr, kVstr, kAaLevel, \
  kAaThreshold, kAbsorption, kAccuracy, kAdaptive, kAdcBailout, kAgate, \
  kAgateTurb, kAlbedo, kAll, kAllIntersections, kAltitude, kAlwaysSample, \
  kAmbient, kAmbientLight, kAngle, kAnisotropy, kAoi, kAperture, kAppend, \
  kArcAngle, kAreaIllumination, kAreaLight, kArray, kAscii, kAssumedGamma, \
  kAutostop, kAverage, kBSpline, kBackground, kBezierSpline, kBicubicPatch, \
  kBlackHole, kBlob, kBlurSamples, kBmp, kBokeh, kBoundedBy, kBox, kBoxed, \
  kBozo, kBreak, kBrick, kBrickSize, kBrightness, kBrilliance, kBumpMap, \
  kBumpSize, kBumps, kCamera, kCase, kCaustics, kCells, kCharset, kChecker, \
  kCircular, kClippedBy, kCollect, kColorMap, kComponent, kComposite, kCone, \
  kConfidence, kConicSweep, kConserveEnergy, kContainedBy, kControl0, \
  kControl1, kCoords, kCount, kCrackle, kCrand, kCube, kCubic, kCubicSpline, \
  kCubicWave, kCutawayTextures, kCylinder, kCylindrical, kDebug, kDeclare, \
  kDefault, kDensity, kDensityFile, kDensityMap, kDents, kDeprecated, kDf3, \
  kDifference, kDiffuse, kDirection, kDisc, kDispersion, kDispersionSamples, \
  kDistExp, kDistance, kDoubleIlluminate, kEccentricity, kElse, kElseif, \
  kEmission, kEnd, kError, kErrorBound, kEvaluate, kExpandThresholds, \
  kExponent, kExr, kExterior, kExtinction, kFaceIndices, kFacets, kFadeColor, \
  kFadeDistance, kFadePower, kFalloff, kFalloffAngle, kFclose, kFinish, \
  kFisheye, kFlatness, kFlip, kFocalPoint, kFog, kFogAlt, kFogOffset, \
  kFogType, kFopen, kFor, kForm, kFrequency, kFresnel, kFunction, kGamma, \
  kGather, kGif, kGlobalLights, kGlobalSettings, kGradient, kGranite, kGray, \
  kGrayThreshold, kHdr, kHeightField, kHexagon, kHfGray16, kHierarchy, \
  kHollow, kHypercomplex, kIf, kIfdef, kIff, kIfndef, kImageMap, \
  kImagePattern, kImportance, kInclude, kInsideVector, kInterior, \
  kInteriorTexture, kInternal, kInterpolate, kIntersection, kIntervals, \
  kInverse, kIor, kIrid, kIridWavelength, kIsosurface, kJitter, kJpeg, kJulia, \
  kJuliaFractal, kLambda, kLathe, kLeopard, kLightGroup, kLightSource, \
  kLinearSpline, kLinearSweep, kLoadFile, kLocal, kLocation, kLookAt, \
  kLooksLike, kLowErrorFactor, kMacro, kMagnet, kMajorRadius, kMandel, \
  kMapType, kMarble, kMaterial, kMaterialMap, kMatrix, kMaxGradient, \
  kMaxIntersections, kMaxIteration, kMaxSample, kMaxTrace, kMaxTraceLevel, \
  kMaximumReuse, kMedia, kMediaAttenuation, kMediaInteraction, kMerge, kMesh, \
  kMesh2, kMeshCamera, kMetallic, kMethod, kMetric, kMinimumReuse, kMmPerUnit, \
  kMortar, kNaturalSpline, kNearestCount, kNoBumpScale, kNoImage, \
  kNoRadiosity, kNoReflection, kNoShadow, kNoiseGenerator, kNormal, \
  kNormalIndices, kNormalMap, kNormalVectors, kNumberOfSides, kNumberOfTiles, \
  kNumberOfWaves, kObject, \
  kOctaves, kOffset, kOmega, kOmnimax, kOnce, kOnion, kOpen, kOrient, \
  kOrientation, kOrthographic, kOvus, kPanoramic, kParallel, kParametric, \
  kPassThrough, kPattern, kPavement, kPerspective, kPgm, kPhase, kPhong, \
  kPhongSize, kPhotons, kPigment, kPigmentMap, kPigmentPattern, kPlanar, \
  kPlane, kPng, kPointAt, kPoly, kPolyWave, kPolygon, kPolynomial, kPot, kPpm, \
  kPrecision, kPrecompute, kPremultiplied, kPretraceEnd, kPretraceStart, \
  kPrism, kProd, kProjectedThrough, kPwr, kQuadraticSpline, kQuadric, \
  kQuartic, kQuaternion, kQuickColor, kQuilted, kRadial, kRadiosity, kRadius, \
  kRainbow, kRampWave, kRange, kRatio, kRead, kReciprocal, kRecursionLimit, \
  kReflection, kReflectionExponent, kRefraction, kRender, kRepeat, kRight, \
  kRipples, kRotate, kRoughness, kSamples, kSaveFile, kScale, kScallopWave, \
  kScattering, kShadowless, kSineWave, kSint16be, kSint16le, kSint32be, \
  kSint32le, kSint8, kSize, kSky, kSkySphere, kSlice, kSlope, kSlopeMap, \
  kSmooth, kSmoothTriangle, kSolid, kSor, kSpacing, kSpecular, kSphere, \
  kSphereSweep, kSpherical, kSpiral1, kSpiral2, kSpline, kSplitUnion, \
  kSpotlight, kSpotted, kSqr, kSquare, kStatistics, kStrength, kSturm, \
  kSubsurface, kSum, kSuperellipsoid, kSwitch, kSys, kTarget, kText, kTexture, \
  kTextureList, kTextureMap, kTga, kThickness, kThreshold, kTiff, kTightness, \
  kTile2, kTiles, kTiling, kTolerance, kToroidal, kTorus, kTransform, \
  kTranslate, kTranslucency, kTriangle, kTriangleWave, kTriangular, kTtf, \
  kTurbDepth, kTurbulence, kType, kUSteps, kUint16be, kUint16le, kUint8, \
  kUltraWideAngle, kUndef, kUnion, kUp, kUseAlpha, kUseColor, kUseIndex, \
  kUtf8, kUvIndices, kUvMapping, kUvVectors, kVSteps, kVariance, \
  kVertexVectors, kWarning, kWarp, kWaterLevel, kWaves, kWhile, kWidth, kWood, \
  kWrinkles, kWrite, kXyz

// The words that 3.8 adds. Each has its meaning only while the scene has not
// declared it, so that older scenes may use it as a name.
#define TILERAY_UNRESERVED_WORDS \
  kBlendGamma, kBlendMode, kBt2020, kBt709, kDictionary, kGlobal, kLemon, \
  kMixed, kOptional, kPolarity, kPotential, kTau, kUserDefined
// clang-format on

namespace tileray {

enum class Keyword : uint16_t {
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
  kWholeArrayId,  // An array with no subscript after it.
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

  // The parser acts on the rest by itself, and Peek() never returns them.
  kName,
  kArrayId,
  kMacroId,
  kDirective,
  kBadText,
  kEndOfBatch,
  kEndOfMacro,
  kEndOfBlock,
  kResume,
};

inline constexpr Keyword kFirstReservedWord = Keyword::kAbs;

// As it is written, such as "look_at" or "{"; else in words, such as "a
// texture".
std::string KeywordName(Keyword keyword);

}  // namespace tileray

#endif  // COORDINATOR_LANGUAGE_TOKENS_KEYWORD_H_
