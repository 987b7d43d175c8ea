// Adds instructions, globals and functions to wabt's form of a module.
#pragma once

#include <wabt/ir.h>

#include <cstdint>
#include <memory>
#include <utility>

namespace weft::detail::mods {

inline wabt::Var variable(wabt::Index index) { return wabt::Var(index, {}); }

/// Writes instructions into a list, before a place in it.
class Assembler {
 public:
  explicit Assembler(wabt::ExprList& list) : Assembler(list, list.begin()) {}
  Assembler(wabt::ExprList& list, wabt::ExprList::iterator place) : list_(list), place_(place) {}

  template <class Instruction, class... Arguments>
  Assembler& put(Arguments&&... arguments) {
    list_.insert(place_, std::make_unique<Instruction>(std::forward<Arguments>(arguments)...));
    return *this;
  }

  Assembler& number(wabt::Type type, std::int64_t value) {
    return put<wabt::ConstExpr>(type == wabt::Type::I64
                                    ? wabt::Const::I64(static_cast<std::uint64_t>(value))
                                    : wabt::Const::I32(static_cast<std::uint32_t>(value)));
  }
  Assembler& parameter(wabt::Index index) { return put<wabt::LocalGetExpr>(variable(index)); }
  Assembler& wide_parameter(wabt::Index index) {
    return parameter(index).put<wabt::ConvertExpr>(wabt::Opcode::I64ExtendI32U);
  }
  Assembler& get(wabt::Index global) { return put<wabt::GlobalGetExpr>(variable(global)); }
  Assembler& set(wabt::Index global) { return put<wabt::GlobalSetExpr>(variable(global)); }
  Assembler& apply(wabt::Opcode binary) { return put<wabt::BinaryExpr>(binary); }
  Assembler& call(wabt::Index function) { return put<wabt::CallExpr>(variable(function)); }

  /// Takes a condition.
  Assembler& trap_if() {
    auto branch = std::make_unique<wabt::IfExpr>();
    Assembler(branch->true_.exprs).put<wabt::UnreachableExpr>();
    list_.insert(place_, std::move(branch));
    return *this;
  }

 private:
  wabt::ExprList& list_;
  wabt::ExprList::iterator place_;
};

inline wabt::Index add_global(wabt::Module& module, wabt::Type type) {
  auto field = std::make_unique<wabt::GlobalModuleField>();
  field->global.type = type;
  field->global.mutable_ = true;
  Assembler(field->global.init_expr).number(type, 0);
  module.AppendField(std::move(field));
  return static_cast<wabt::Index>(module.globals.size() - 1);
}

/// It takes and gives so many `i32`, and `write(Assembler&)` writes its body.
template <class Write>
wabt::Index add_function(wabt::Module& module, std::size_t parameters, std::size_t results,
                         const Write& write) {
  auto type = std::make_unique<wabt::FuncType>();
  type->sig.param_types.assign(parameters, wabt::Type::I32);
  type->sig.result_types.assign(results, wabt::Type::I32);
  auto function = std::make_unique<wabt::FuncModuleField>();
  function->func.decl = {true, variable(static_cast<wabt::Index>(module.types.size())), type->sig};
  Assembler body(function->func.exprs);
  write(body);
  auto type_field = std::make_unique<wabt::TypeModuleField>();
  type_field->type = std::move(type);
  module.AppendField(std::move(type_field));
  module.AppendField(std::move(function));
  return static_cast<wabt::Index>(module.funcs.size() - 1);
}

inline void add_export(wabt::Module& module, const char* name, wabt::ExternalKind kind,
                       wabt::Index index) {
  auto field = std::make_unique<wabt::ExportModuleField>();
  field->export_ = {name, kind, variable(index)};
  module.AppendField(std::move(field));
}

}  // namespace weft::detail::mods
