#include "common/tracer/shapes/curved/curved_shapes.h"

namespace tileray {

void AddCurvedShapes(ShapesFactories& factories) {
  factories[Torus::kTable] = NewTori;
  factories[Quadric::kTable] = NewQuadrics;
  factories[Polynomial::kTable] = NewPolynomials;
  factories[Superellipsoid::kTable] = NewSuperellipsoids;
  factories[Ovus::kTable] = NewOvi;
  factories[Lemon::kTable] = NewLemons;
  factories[Lathe::kTable] = NewLathes;
  factories[Prism::kTable] = NewPrisms;
  factories[Polygon::kTable] = NewPolygons;
  factories[SphereSweep::kTable] = NewSphereSweeps;
  factories[Blob::kTable] = NewBlobs;
  factories[HeightField::kTable] = NewHeightFields;
  factories[Isosurface::kTable] = NewIsosurfaces;
  factories[JuliaFractal::kTable] = NewJuliaFractals;
}

}  // namespace tileray
