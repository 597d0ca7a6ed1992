cmake_minimum_required(VERSION 3.18)
project(holdfast_example LANGUAGES C)

find_package(holdfast 0.1 REQUIRED)
add_executable(remember_and_recall remember_and_recall.c)
target_link_libraries(remember_and_recall PRIVATE holdfast::holdfast)
