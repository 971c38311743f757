cmake_minimum_required(VERSION 3.26)
project(ortx_plugin_sparse LANGUAGES CXX)

find_package(ortx CONFIG REQUIRED NO_DEFAULT_PATH
  PATHS "${PROJECT_SOURCE_DIR}/../../ortx_core/native/sdk/cmake")
ortx_add_plugin(sparse PACKAGE ortx_plugin_sparse SOURCES native/sparse.cc)
